/* The two clocks, in seconds. */
#pragma once

/* For durations. It never jumps. */
double clock_monotonic_s(void);

/* For dates: the time since 1970 in UTC. */
double clock_unix_s(void);
