/* Threads that are each bound to a CPU of their own, and start a task at the same moment. */
#pragma once

#include "kernels/worker/workload.h"

typedef void TeamTask(void *state, size_t member);

typedef struct {
    const Host *host;
    size_t size;
    struct TeamMember *members;
    TeamTask *prepare; /* optional; each new thread runs it before the common start, untimed */
} Team;

/* Turns a `size` of 0 into the number of cores in the affinity. Skips the cell if that has too few CPUs. */
bool team_choose_size(Measurement *measurement, size_t *size, Error *error);

/* Chooses the size in that way and the CPUs, and records them. The team lives in the measurement's arena. */
bool team_form(Team *team, Measurement *measurement, size_t size, Error *error);

/* Runs the task once on each member, always on the same CPU. `elapsed_s` runs from the first start
 * to the last end, without the making of threads. */
bool team_run(Team *team, TeamTask *task, void *state, double *elapsed_s, Error *error);
