#include "base/clock.h"

#include <time.h>

static double read_clock(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

double clock_monotonic_s(void) {
    return read_clock(CLOCK_MONOTONIC);
}

double clock_unix_s(void) {
    return read_clock(CLOCK_REALTIME);
}

const char *clock_format_date(Arena *arena, double unix_s) {
    char date[64] = "an unknown date";
    if (unix_s >= 0 && unix_s < 1e11) {
        time_t seconds = (time_t)unix_s;
        struct tm parts;
        strftime(date, sizeof date, "%Y-%m-%d %H:%M UTC", gmtime_r(&seconds, &parts));
    }
    return arena_text(arena, date);
}
