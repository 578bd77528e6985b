#include "trochoid/base.h"

const char *trc_version(void) {
    return TROCHOID_VERSION;
}
