#include "kernels/worker/team.h"

#include "base/clock.h"

#include <math.h>
#include <pthread.h>
#include <stdatomic.h>
#include <string.h>

typedef struct {
    const Team *team;
    TeamTask *task;
    void *state;
    atomic_size_t arrived;
    atomic_int failure; /* an errno value, which calls the task off */
} Start;

typedef struct TeamMember {
    size_t index;
    unsigned cpu;
    pthread_t thread;
    Start *start;
    double started_s;
    double ended_s;
} TeamMember;

static bool choose_size(Measurement *measurement, size_t *size, HostCpus *list, Error *error) {
    if (!host_list_cpus(measurement->host, measurement->arena, list, error)) {
        return false;
    }
    *size = *size > 0 ? *size : list->core_count;
    return *size <= list->cpu_count ||
           SKIP(measurement, error, "%zu threads need as many CPUs, and the affinity has %zu", *size,
                list->cpu_count);
}

bool team_choose_size(Measurement *measurement, size_t *size, Error *error) {
    HostCpus list;
    return choose_size(measurement, size, &list, error);
}

bool team_form(Team *team, Measurement *measurement, size_t size, Error *error) {
    HostCpus list;
    if (!choose_size(measurement, &size, &list, error)) {
        return false;
    }
    team->host = measurement->host;
    team->size = size;
    team->members = ARENA_NEW(measurement->arena, TeamMember, team->size);
    json_t *cpus = json_array();
    for (size_t i = 0; i < team->size; i++) {
        team->members[i] = (TeamMember){.index = i, .cpu = list.cpus[i]};
        json_array_append_new(cpus, json_integer(list.cpus[i]));
    }
    json_object_set_new(measurement->conditions, "thread_cpus", cpus);
    return true;
}

static void *run_member(void *argument) {
    TeamMember *member = argument;
    Start *start = member->start;
    int failure = host_bind_thread(start->team->host, member->cpu);
    if (failure) {
        start->failure = failure;
    } else if (start->team->prepare) {
        start->team->prepare(start->state, member->index);
    }
    /* Threads that slept here would wake tens of microseconds apart. */
    start->arrived++;
    while (start->arrived < start->team->size && !start->failure) {
        sched_yield();
    }
    if (!start->failure) {
        member->started_s = clock_monotonic_s();
        start->task(start->state, member->index);
        member->ended_s = clock_monotonic_s();
    }
    return NULL;
}

bool team_run(Team *team, TeamTask *task, void *state, double *elapsed_s, Error *error) {
    Start start = {.team = team, .task = task, .state = state};
    size_t created = 0;
    for (; created < team->size; created++) {
        TeamMember *member = &team->members[created];
        member->start = &start;
        int failure = pthread_create(&member->thread, NULL, run_member, member);
        if (failure) {
            start.failure = failure;
            break;
        }
    }
    double first_s = INFINITY;
    double last_s = -INFINITY;
    for (size_t i = 0; i < created; i++) {
        pthread_join(team->members[i].thread, NULL);
        first_s = fmin(first_s, team->members[i].started_s);
        last_s = fmax(last_s, team->members[i].ended_s);
    }
    *elapsed_s = last_s - first_s;
    return !start.failure ||
           FAIL(error, "cannot start %zu bound threads: %s", team->size, strerror(start.failure));
}
