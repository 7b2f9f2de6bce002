#include "runner/scenario/pattern.h"

#include <ctype.h>
#include <regex.h>
#include <stdlib.h>
#include <string.h>

static const char repeats[] = "*+?{";

/* The last character of the bracket expression that starts at `c`. */
static const char *bracket_end(const char *c) {
    c += 1 + (c[1] == '^');
    c += *c == ']';
    for (; *c && *c != ']'; c++) {
        const char *class_end = strncmp(c, "[:", 2) == 0 ? strstr(c, ":]") : NULL;
        c = class_end ? class_end + 1 : c;
    }
    return *c ? c : c - 1;
}

/* The most copies that the `{m,n}` at `c` makes. */
static double copies(const char *c) {
    char *end = NULL;
    double least = (double)strtoul(c + 1, &end, 10);
    double most = *end == ',' ? (double)strtoul(end + 1, NULL, 10) : 0;
    return most > least ? most : least + 1;
}

static bool is_anchor(const char *c) {
    return strchr("^$", c[0]) || (c[0] == '\\' && c[1] && strchr("bB<>`'", c[1]));
}

/* What other dialects have. glibc takes it without a word, and matches something else or without end. */
static bool check_dialect(const char *c, bool after_repeat, Error *error) {
    if (c[0] == '\\' && tolower((unsigned char)c[1]) == 'd') {
        return FAIL(error, "\\%c has no meaning here; write [0-9] for a digit", c[1]);
    }
    if (c[0] == '\\' && isdigit((unsigned char)c[1])) {
        return FAIL(error, "back-references such as \\%c are not supported", c[1]);
    }
    return !after_repeat || !strchr(repeats, *c) ||
           FAIL(error,
                "a repeat cannot follow another, and none is lazy; for .*? write a class such as [^0-9]*");
}

/* regcomp writes repeats out, so ((a{999}){999}){999} would take all memory. Stops after a group's `)`. */
static bool measure(const char **cursor, bool in_group, double *size, Error *error) {
    double atom = 0;
    bool after_repeat = false;
    for (const char *c = *cursor; *c; c = *cursor) {
        *cursor = c + 1;
        if (*c == ')' && in_group) {
            break;
        }
        if (!check_dialect(c, after_repeat, error)) {
            return false;
        }
        after_repeat = strchr(repeats, *c) != NULL;
        if (after_repeat) {
            *size += *c == '{' ? atom * (copies(c) - 1) : *c == '+' ? atom : 1;
            *cursor += *c == '{' ? strcspn(c, "}") - !strchr(c, '}') : 0;
            continue;
        }
        atom = is_anchor(c) ? PATTERN_ANCHOR_BYTES : 1;
        if (*c == '[') {
            *cursor = bracket_end(c) + 1;
            if (memmem(c, (size_t)(*cursor - c), "\\d", 2)) {
                return check_dialect("\\d", false, error);
            }
        } else if (*c == '\\' && c[1]) {
            *cursor = c + 2;
        } else if (*c == '(' && !measure(cursor, true, &atom, error)) {
            return false;
        }
        *size += atom;
    }
    return true;
}

bool pattern_check(const char *text, size_t groups, Error *error) {
    bool too_long = strlen(text) > PATTERN_MAX_BYTES;
    const char *cursor = text;
    double size = 0;
    if (!too_long && !measure(&cursor, false, &size, error)) {
        return false;
    }
    if (too_long || !(size <= PATTERN_MAX_BYTES)) {
        return FAIL(error,
                    "with its repeats written out, the expression passes the limit of %d characters; an "
                    "anchor counts as %d",
                    PATTERN_MAX_BYTES, PATTERN_ANCHOR_BYTES);
    }
    regex_t compiled;
    int status = regcomp(&compiled, text, REG_EXTENDED);
    if (status != 0) {
        regerror(status, &compiled, error->message, sizeof error->message);
        return false;
    }
    bool enough = compiled.re_nsub >= groups;
    regfree(&compiled);
    return enough || FAIL(error, "put parentheses around the part that matches the number");
}
