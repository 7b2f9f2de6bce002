#include "runner/machine/cpu_list.h"

#include <ctype.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

/* hwloc's own parser takes "3-" as endless and "010" as octal, and allocates for any number. */
static bool read_index(const char **cursor, unsigned *index) {
    const char *start = *cursor + strspn(*cursor, " ");
    char *end = NULL;
    unsigned long number = strtoul(start, &end, 10);
    *index = (unsigned)number;
    *cursor = end + strspn(end, " ");
    return isdigit((unsigned char)*start) && number <= CPU_LIST_MAX_INDEX;
}

static bool parse(const char *text, hwloc_bitmap_t set) {
    for (;; text++) {
        unsigned first = 0;
        if (!read_index(&text, &first)) {
            return false;
        }
        unsigned last = first;
        if (*text == '-') {
            text++;
            if (!read_index(&text, &last) || last < first) {
                return false;
            }
        }
        hwloc_bitmap_set_range(set, first, (int)last);
        if (*text != ',') {
            return *text == '\0';
        }
    }
}

char *cpu_list_normalize(Arena *arena, const char *text) {
    hwloc_bitmap_t set = hwloc_bitmap_alloc();
    char *list = parse(text, set) ? cpu_list_format(arena, set) : NULL;
    hwloc_bitmap_free(set);
    return list;
}

char *cpu_list_format(Arena *arena, hwloc_const_bitmap_t set) {
    size_t bytes = (size_t)hwloc_bitmap_list_snprintf(NULL, 0, set) + 1;
    char *list = ARENA_NEW(arena, char, bytes);
    hwloc_bitmap_list_snprintf(list, bytes, set);
    return list;
}
