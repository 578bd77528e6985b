#include "support/near.h"

#include "support/devices.h"

#include <math.h>

void assert_near_at(const char *file, int line, const char *what, double actual, double expected,
                    double tolerance) {
    if (!(fabs(actual - expected) <= tolerance))
        fail_msg("%s:%d: %s is %.9g, not within %g of %.9g", file, line, what, actual, tolerance, expected);
}
