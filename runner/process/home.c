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

const char *home_library(Arena *arena, const char *name) {
    const char *built = home_path(arena, name);
    const char *installed = home_path(arena, arena_printf(arena, "../lib/gpuexp/%s", name));
    return access(built, R_OK) == 0 ? built : access(installed, R_OK) == 0 ? installed : NULL;
}
