/* Chooses between slices and blocks for a comparison, and keeps the choice in its ActiveComparison.
 * docs/method.md has the rules. `tasks` are those of its cells that have yet to run in this round. */
#pragma once

#include "runner/run/measure.h"

bool interleave_wants_turns(Task *const *tasks, size_t count);

/* For tasks that want turns. Each gets its outcome, in the arena, or NULL if it has yet to run. That is so
 * after a trial, after another has failed, and where it turns out that they need blocks. */
void interleave_measure(WorkerPool *pool, Arena *arena, Task *const *tasks, size_t count, Outcome **outcomes);
