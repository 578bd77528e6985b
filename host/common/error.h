// The library's short name for trc_fail.
#pragma once

#include "failure.h"

#define fail trc_fail
