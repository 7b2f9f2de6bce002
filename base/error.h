/* Library code describes a failure in an Error and returns. Only commands print it. */
#pragma once

#include <stdbool.h>

typedef struct {
    char message[2048];
} Error;

/* Writes the message, cut to fit. The arguments may point into the message that it replaces. */
void error_set(Error *error, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* error_set as an expression that is false: `return FAIL(error, "...");`. */
#define FAIL(error, ...) (error_set(error, __VA_ARGS__), false)
