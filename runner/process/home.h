/* Finds the files that ship with the program, wherever its folder was moved. */
#pragma once

#include "base/arena.h"

/* The path of `relative` beside the running program. */
char *home_path(Arena *arena, const char *relative);
