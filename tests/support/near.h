// Comparing measured numbers.
#pragma once

// Fails the running test unless `actual` is within `tolerance` of `expected`. NaN is near nothing.
#define assert_near(actual, expected, tolerance)                                                             \
    assert_near_at(__FILE__, __LINE__, #actual, actual, expected, tolerance)

void assert_near_at(const char *file, int line, const char *what, double actual, double expected,
                    double tolerance);
