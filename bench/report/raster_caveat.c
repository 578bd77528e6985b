#include "bench/report/raster_caveat.h"

#include <glib.h>

const char *raster_caveat(const char *device_name) {
    // The word boundary leaves out names such as "H2000", and the G takes in the GH200.
    if (!g_regex_match_simple("\\bG?H[12]00\\b", device_name, G_REGEX_RAW, 0))
        return NULL;
    return "This GPU's raster hardware is vestigial: only 2 of its 66 TPCs run graphics. "
           "The grid method rasterizes on all of them.";
}
