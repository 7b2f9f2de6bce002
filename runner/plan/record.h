/* Resolves a plan into what the database keeps of it. */
#pragma once

#include "runner/plan/plan.h"

/* The record has the plan's shape, item for item, and borrows its text. `overrides` are the
 * command's words that changed the scenario. */
ScenarioRecord plan_to_record(Arena *arena, const Plan *plan, json_t *overrides);
