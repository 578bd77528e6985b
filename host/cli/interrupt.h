// Ctrl-C, SIGTERM and SIGHUP: remove unfinished files, print one line, and die of that signal.
#pragma once

// Call before any thread starts. It blocks those signals in every thread, and a child process inherits that.
void interrupt_watch(void);

// An interrupt that arrives between these waits for the second. Put them around a library call that writes
// through a temporary file of its own. Pairs may nest, in one thread.
void interrupt_defer(void);
void interrupt_allow(void);

// An interrupt removes the file at `path`, until it is forgotten.
void interrupt_removes(const char *path);
void interrupt_forget(const char *path); // `path` may be NULL
