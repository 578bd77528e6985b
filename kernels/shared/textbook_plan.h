// How textbook.cl divides a frame, shared with the host.
#ifndef SHARED_TEXTBOOK_PLAN_H
#define SHARED_TEXTBOOK_PLAN_H

// A group draws this many columns, and as many rows as its lanes allow: one band.
#define TEXTBOOK_COLUMNS 16
#define TEXTBOOK_STEPS 256
#define TEXTBOOK_INVERSIONS 4 // in each step

STRUCT(TextbookPlan) {
    int first_column;
    int sea_bands;             // how many bands start under the horizon
    int first_step, last_step; // from 1. With hundreds of waves, a ray's steps are shared among launches.
};

#endif
