// What a reader must know before trusting a `raster` time.
#pragma once

// A sentence to show beside that time on the device so named, in static storage; NULL where none is needed.
const char *raster_caveat(const char *device_name);
