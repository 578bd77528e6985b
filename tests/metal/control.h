// What the stand-in for Metal offers to tests, under the symbol `stand_in_control`.
#pragma once

// It ends the process with this status, and a line on standard error, at any call that Metal would not allow.
enum { STAND_IN_MISUSED = 70 };

typedef struct StandInControl {
    int objects;  // alive
    int pools;    // pushed and not yet popped
    int fallible; // calls so far that can fail
    int failing;  // the one of those that does, counted from 1; or 0
    int passes;   // drawn so far
} StandInControl;
