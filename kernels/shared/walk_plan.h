// How walk.cl divides a frame, shared with the host.
#ifndef SHARED_WALK_PLAN_H
#define SHARED_WALK_PLAN_H

// A group draws this many columns, and as many runs of rows as its lanes allow: one band.
#define WALK_COLUMNS 16

STRUCT(WalkPlan) {
    int run;       // rows that a lane walks in turn
    int sea_bands; // how many bands start under the horizon
};

#endif
