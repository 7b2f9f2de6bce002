/* The keys of a scenario and of its experiments. */
#pragma once

#include "runner/scenario/scope.h"

typedef struct {
    const char *name;
    bool top_only;
    const char *help;
} ScenarioKey;

/* Those beside the method's keys and the workloads' fields. The last entry has no name. */
extern const ScenarioKey scenario_keys[];

/* Refuses a key that the top level, or an experiment, cannot have. Keys that start with "x-" are
 * the user's own: a place for anchors. */
bool keys_check(const Reader *reader, const Node *map, bool is_top);

/* The values that the scope's experiment reads or, if `for_level`, that each of its named levels reads again.
 */
size_t keys_weight(const Scope *scope, bool for_level);
