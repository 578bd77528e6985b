// Image files, which record how they were made.
#ifndef TROCHOID_IMAGE_H
#define TROCHOID_IMAGE_H

#include "render.h"

#endif
