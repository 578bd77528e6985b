// The sea's time, which picture and sound both follow.
#pragma once

#include <glib.h>
#include <math.h>
#include <stdbool.h>

typedef struct Clock {
    double time;  // s, at `since`
    gint64 since; // µs on the monotonic clock
    bool playing;
} Clock;

static inline double seconds_since(gint64 moment) {
    return (double)(g_get_monotonic_time() - moment) / G_USEC_PER_SEC;
}

// Thousandths keep saved scenes and copied commands readable. The sum turns -0 into 0.
static inline double to_thousandths(double value) {
    return round(value * 1000) / 1000 + 0.0;
}

static inline double clock_time(const Clock *clock) {
    return clock->playing ? to_thousandths(clock->time + seconds_since(clock->since)) : clock->time;
}
