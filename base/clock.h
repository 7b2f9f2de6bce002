/* The two clocks, in seconds. */
#pragma once

#include "base/arena.h"

/* For durations. It never jumps. */
double clock_monotonic_s(void);

/* For dates: the time since 1970 in UTC. */
double clock_unix_s(void);

/* "2026-03-14 09:26 UTC" */
const char *clock_format_date(Arena *arena, double unix_s);
