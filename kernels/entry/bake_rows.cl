// Sums many waves at the points of the sweep's rows. A group takes a few points of a few rows.
// variant: LOOK=4 SLICES=8 PROFILE=2
#include "sweep/arc.h"
#include "sweep/knot.h"
#include "trace/profile_tally.h"

#ifndef SLICES
#define SLICES 1
#endif
// A GPU's lanes take this many rows side by side, as they are stored.
#ifndef GROUP_ROWS
#define GROUP_ROWS 1
#endif
#define POINTS (GROUP_LANES / SLICES)

KERNEL bake_rows(SEA_ARGUMENTS, Camera camera, Rows rows, int first_row, GLOBAL Place *places,
                 GLOBAL Mean *log) {
    SHARED SurfaceLanes parts[GROUP_SIZE];
    AWAIT_EARLIER_KERNELS();
    LET_NEXT_KERNEL_START();
    OPEN_SEA(sea);
    int row = first_row + GROUP_Y * GROUP_ROWS + (int)((U32)FIRST_LANE % GROUP_ROWS),
        first = (int)((U32)(GROUP_X * POINTS + FIRST_LANE % POINTS) / GROUP_ROWS);
    Upright upright = upright_of(camera);
    Arc arc = arc_at(rows, upright, row_distance(rows, row));
    V2Lanes rests;
    SurfaceLanes surfaces;
    FOR_LANES (lane)
        put_v2(&rests, lane, arc_rest(rows, upright, arc, first + lane));
    sliced_surfaces(sea, &rests, SLICES, parts, &surfaces);
    if (FIRST_LANE >= POINTS)
        return;
    GLOBAL Facing *facings = (GLOBAL Facing *)places + rows.points * rows.count;
    for (int lane = 0; lane < LANES && first + lane < rows.points; lane++) {
        Knot knot = knot_of(sea, camera, get_v2(&rests, lane), get_surface(&surfaces, lane));
        places[baked_index(rows, row, first + lane)] = knot.place;
        facings[baked_index(rows, row, first + lane)] = knot.facing;
        if (TALLYING)
            tally_knot(log, knot.place, knot.place.side / max_f(knot.place.depth, 1e-6f), 1,
                       length2(get_v2(&rests, lane)), 1, TALLY_LONE_POINT, 0u, lane);
    }
}
