/* Reads the fields of a workload, such as `command` and `metrics`. */
#pragma once

#include "runner/scenario/scope.h"

/* Puts the pair's value into the workload's definition, and any metrics into its list. */
bool field_read(const Scope *scope, const Field *field, const Pair *pair, Workload *workload);

/* A member of a definition as people read it. A file is its path. */
const char *field_display(Arena *arena, const json_t *value);
