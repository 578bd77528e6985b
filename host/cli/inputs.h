// The files that this process reads, which none of its outputs may replace.
#pragma once

#include "cli/command.h"

// Call these before any output is opened. What is not a regular file is passed over.
void input_add(const char *path);
// Standard input, the operands but for a scene, and the options that name files.
void inputs_add_arguments(const Command *command, const Arguments *arguments);

// In these, a `path` of NULL is standard output. The second refuses an output that is an input by any name.
bool same_file(const char *path, const char *other);
bool check_spares_inputs(const char *path, trc_error *error);
