/* Has a fresh worker process measure a job, for a Supervisor of workload.h. */
#pragma once

#include "kernels/worker/workload.h"

/* The path of the program of that name beside this one, or of this one for NULL. */
const char *child_program(Arena *arena, const char *name);

/* Runs `job` in a new process with this one's environment, and waits for its end. Appends the samples to
 * `all` and merges the conditions into the measurement's. If the child fails or skips, so does this. */
bool child_measure(const char *program, const Job *job, Measurement *measurement, Outcome *all, Error *error);
