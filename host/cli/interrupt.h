// Ctrl-C, SIGTERM and SIGHUP: remove unfinished files, print one line, and die of that signal.
#pragma once

#include <stdbool.h>

// Call before any thread starts. It blocks those signals in every thread, and a child process inherits that.
void interrupt_watch(void);

// An interrupt that arrives between these waits for the second. Put them around a library call that writes
// through a temporary file of its own. Pairs may nest, in one thread.
void interrupt_defer(void);
void interrupt_allow(void);

// An interrupt removes the file at `path`, until it is forgotten.
void interrupt_removes(const char *path);
void interrupt_forget(const char *path); // `path` may be NULL

// From now on the first interrupt is only noted, so that work can be saved. A second acts as usual.
void interrupt_postpone(void);
bool interrupt_noted(void);
// Ends that, and acts on an interrupt that was noted.
void interrupt_resume(void);
