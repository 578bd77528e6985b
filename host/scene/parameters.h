// The parameter table, which ties each key to a field of Settings.
#pragma once

#include "scene/scene.h"

typedef struct Parameter {
    trc_parameter about;
    size_t offset;         // in Settings: doubles for a real, text for a file, else an int
    double least_positive; // where 0 means "none" and values just above it make no sense
} Parameter;

// The choices of every parameter that is on or off.
extern const char *const SWITCH_CHOICES[];

const Parameter *parameter_find(const char *key, trc_error *error);

// Whether some key starts with `name` and a dot, as with "camera".
bool parameter_is_section(const char *name);

// `values` holds the parameter's count of numbers. Storing does not check them.
void parameter_store(const Parameter *parameter, Settings *settings, const double *values);
void parameter_fetch(const Parameter *parameter, const Settings *settings, double *values);
