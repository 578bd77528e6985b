// How textbook.cl divides a frame, shared with the host.
#ifndef TEXTBOOK_PLAN_H
#define TEXTBOOK_PLAN_H

// A group draws this many columns, and as many rows as its lanes allow: one band.
#define TEXTBOOK_COLUMNS 16

STRUCT(TextbookPlan) {
    int first_column;
    int sea_bands; // how many bands start under the horizon
};

#endif
