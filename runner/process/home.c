#include "runner/process/home.h"

#include <libgen.h>
#include <limits.h>
#include <stdbool.h>
#include <unistd.h>

char *home_path(Arena *arena, const char *relative) {
    char program[PATH_MAX] = "";
    bool known = readlink("/proc/self/exe", program, sizeof program - 1) > 0;
    return arena_printf(arena, "%s/%s", known ? dirname(program) : "/proc/self/exe", relative);
}
