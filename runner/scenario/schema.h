/* The JSON Schema of scenario files, made from the tables of keys and the workloads' specs.
 * It serves editors; `gpuexp plan` is the judge of what is valid. */
#pragma once

#include "base/arena.h"

json_t *scenario_schema(Arena *arena);
