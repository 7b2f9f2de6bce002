/* Finds scenario files: the user's by their path, the shipped ones also by their bare name. */
#pragma once

#include "runner/scenario/files.h"

/* The paths of all shipped scenarios, sorted and NULL-terminated. */
const char **shipped_paths(Arena *arena);

/* The file's name without folder and extension. */
const char *shipped_name(Arena *arena, const char *path);

/* Reads the file of that path or, if there is none, the shipped scenario of that name. */
bool shipped_read(Arena *arena, ScenarioFiles *files, const char *path_or_name, ScenarioFile *file,
                  Error *error);
