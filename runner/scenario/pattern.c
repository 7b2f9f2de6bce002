#include "runner/scenario/pattern.h"

#include <ctype.h>
#include <regex.h>
#include <stdlib.h>
#include <string.h>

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

/* regcomp writes repeats out, so ((a{999}){999}){999} would take all memory. Stops after a group's `)`. */
static double expanded_size(const char **cursor) {
    double size = 0;
    double atom = 0;
    for (const char *c = *cursor; *c; c = *cursor) {
        *cursor = c + 1;
        if (*c == ')') {
            break;
        }
        if (*c == '{' || *c == '+') {
            double times = *c == '+' ? 2 : copies(c);
            size += atom * (times - 1);
            atom *= times;
            *cursor += *c == '{' ? strcspn(c, "}") - !strchr(c, '}') : 0;
            continue;
        }
        if (*c == '[') {
            *cursor = bracket_end(c) + 1;
        } else if (*c == '\\' && c[1]) {
            *cursor = c + 2;
        }
        atom = *c == '(' ? expanded_size(cursor) + 1 : *c == '*' || *c == '?' ? atom : 1;
        size += *c == '(' ? atom : 1;
    }
    return size;
}

static bool is_small(const char *text) {
    if (strlen(text) > PATTERN_MAX_BYTES) {
        return false;
    }
    double size = 0;
    while (*text) {
        size += expanded_size(&text);
    }
    return size <= PATTERN_MAX_BYTES;
}

bool pattern_check(const char *text, size_t groups, Error *error) {
    if (!is_small(text)) {
        return FAIL(error, "with its repeats written out, the expression passes the limit of %d characters",
                    PATTERN_MAX_BYTES);
    }
    /* glibc reads \d as a plain d, which would match nothing and say nothing. */
    for (const char *c = strchr(text, '\\'); c && c[1]; c = strchr(c + 2, '\\')) {
        if (tolower((unsigned char)c[1]) == 'd') {
            return FAIL(error, "\\%c has no meaning here; write [0-9] for a digit", c[1]);
        }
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
