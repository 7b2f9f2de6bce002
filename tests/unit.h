/* cmocka, with the headers that it wants first, and what every unit test needs. */
#pragma once

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

#define TEST(name) static void name(void **state __attribute__((unused)))

static inline void assert_contains(const char *text, const char *part) {
    if (!text || !strstr(text, part)) {
        fail_msg("'%s' lacks '%s'", text ? text : "(null)", part);
    }
}

static inline void assert_close(double value, double expected, double relative_error) {
    if (!(fabs(value - expected) <= relative_error * fabs(expected))) {
        fail_msg("%.17g is not %.17g", value, expected);
    }
}
