// Parameters' values: checking them, and turning them to and from text in any locale.
#pragma once

#include "scene/parameters.h"
#include "text.h"

// Takes only a whole text that is a finite decimal number.
bool number_parse(const char *text, double *value);

bool value_check_count(const Parameter *parameter, size_t count, trc_error *error);
bool value_check(const Parameter *parameter, const double *values, size_t count, trc_error *error);

// `values` has room for the parameter's count of numbers.
bool value_read(const Parameter *parameter, const char *text, double *values, trc_error *error);
// A refused text changes nothing. A relative file name is found from `folder`, or with NULL the current one.
bool value_parse(const Parameter *parameter, const char *text, const char *folder, Settings *settings,
                 trc_error *error);
void value_format(const Parameter *parameter, const Settings *settings, const char *separator,
                  char text[TRC_VALUE_TEXT_SIZE]);
