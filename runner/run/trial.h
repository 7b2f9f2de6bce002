/* Finds out by a trial whether programs change each other's figures by taking turns. Its samples are not
 * kept.
 */
#pragma once

#include "runner/run/turns.h"

/* Whether the rounds may have enough repetitions to be worth a trial. It would warm the programs up, so
 * `warmup: 0` rules it out. */
bool trial_may_pay(Task *const *tasks, size_t count);

/* Takes turns that were just created, and ends their workers. The result holds if their state is then still
 * TURNS_GOING. It is GROUND_NEEDS_TRIAL if the programs prove too slow. */
Ground trial_run(Turns *turns);
