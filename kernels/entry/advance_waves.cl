// Brings the phases of a table of waves to another time and eye, which is sooner done than sending it again.
#include "sea/sea_lanes.h"
#include "sea/timed.h"

KERNEL advance_waves(GLOBAL const WaveClock *clocks, FixedPoint now, int count, GLOBAL Wave *table) {
    AWAIT_EARLIER_KERNELS();
    LET_NEXT_KERNEL_START();
    FOR_LANES (lane) {
        int row = GROUP_X * GROUP_LANES + FIRST_LANE + lane;
        if (row < count)
            table[row].phase = phase_at(clocks[row], now);
    }
}
