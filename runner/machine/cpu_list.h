/* Lists of CPUs or NUMA nodes, such as "0-3,8". */
#pragma once

#include "base/arena.h"

#include <hwloc.h>

enum { CPU_LIST_MAX_INDEX = 65535 };

/* The list sorted and with its ranges joined, or NULL if it is no list. Blanks are allowed. */
char *cpu_list_normalize(Arena *arena, const char *text);

char *cpu_list_format(Arena *arena, hwloc_const_bitmap_t set);
