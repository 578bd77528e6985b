// A temporary folder for each test, as cmocka's state.
#pragma once

int scratch_setup(void **state);
int scratch_teardown(void **state);

// The folder owns the paths that these return.
const char *scratch_path(void **state, const char *name);
const char *scratch_write(void **state, const char *name, const char *text);

#define IN_SCRATCH(test) cmocka_unit_test_setup_teardown(test, scratch_setup, scratch_teardown)
