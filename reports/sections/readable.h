/* Spells the values of facts, conditions and method keys for a reader. */
#pragma once

#include "base/arena.h"

/* With the unit that the key stands for: "140 GiB" for "memory_bytes", "1980 MHz" for "sm_clock_mhz". Lists
 * and dictionaries are spelled out. A NULL key has no unit. */
const char *readable_value(Arena *arena, const char *key, const json_t *value);
