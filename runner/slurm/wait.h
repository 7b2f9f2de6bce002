/* Waits for jobs to leave Slurm's queue. */
#pragma once

#include "base/error.h"

#include <stdio.h>

/* `jobs` is NULL-terminated. Writes a line to `progress`, unless that is NULL, whenever the counts or Slurm's
 * reason change. Returns early, and true, when a signal was caught; false if squeue keeps failing. */
bool wait_for_jobs(const char *const *jobs, FILE *progress, Error *error);
