/* Finds the files that ship with the program, wherever its folder was moved. */
#pragma once

#include "base/arena.h"

/* The path of `relative` beside the running program. */
char *home_path(Arena *arena, const char *relative);

/* The path of a file that lies beside the program in a build, and in lib/gpuexp once installed. NULL if it is
 * in neither place. */
const char *home_library(Arena *arena, const char *name);
