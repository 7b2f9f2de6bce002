/* Checks the regular expressions that users write. */
#pragma once

#include "base/error.h"

#include <stddef.h>

enum {
    PATTERN_MAX_BYTES = 1000,   /* with counted repeats such as {20} written out */
    PATTERN_ANCHOR_BYTES = 100, /* what ^, $ or \b counts as: regcomp copies what follows each */
};

/* Whether `text` is a POSIX extended regular expression, within the limit, with at least `groups` groups. */
bool pattern_check(const char *text, size_t groups, Error *error);
