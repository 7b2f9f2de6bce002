#include "runner/run/trial.h"

#include "reports/stats/carry_over.h"

#include <math.h>

/* Twice what the cycles of a trial add. */
static const double least_repetitions = 2 * TRIAL_CYCLES * TRIAL_STRETCH;
static const double quickest_program_s = 1e-4;

static double repetitions_in_round(const Task *task, double pace_s) {
    const Method *method = &task->cell->level->workload->method;
    return fmax((double)method->repetitions, method->min_time_s / fmax(pace_s, quickest_program_s));
}

static bool pays(const Task *task, double pace_s) {
    return repetitions_in_round(task, pace_s) * (double)task->active->method->rounds >= least_repetitions;
}

bool trial_may_pay(Task *const *tasks, size_t count) {
    bool may = true;
    for (size_t i = 0; i < count; i++) {
        may = may && pays(tasks[i], 0) && tasks[i]->cell->level->workload->method.warmup > 0;
    }
    return may;
}

/* Runs that many repetitions, and returns the values of the last, or NULL. A timeout is meant for a round,
 * which may have fewer of them than a trial, so each gets the whole of it. */
static const double *run(Turns *turns, size_t player, size_t repetitions) {
    for (size_t i = 0; i < repetitions; i++) {
        turns->players[player].used_s = 0;
        if (!turns_take(turns, player, 1)) {
            return NULL;
        }
    }
    return turns->players[player].outcome.values;
}

/* The first repetition tells the pace. Returns false if that is too slow. */
static bool run_block(Turns *turns, size_t index, TrialMetric *metrics) {
    const Player *player = &turns->players[index];
    if (!run(turns, index, 1) || !pays(player->task, player->outcome.spent_s)) {
        return false;
    }
    double length = fmin(repetitions_in_round(player->task, player->outcome.spent_s), MAX_REPETITIONS / 2.0);
    for (size_t i = 0; i < TRIAL_BLOCK_END; i++) {
        const double *values = run(turns, index, i == 0 ? (size_t)length : 1);
        for (size_t m = 0; values && m < player->job.metric_count; m++) {
            metrics[m].block_end[i] = values[m];
        }
    }
    return true;
}

static TrialState worse_of(TrialState one, TrialState other) {
    return one < other ? one : other;
}

/* The cell is judged by each metric that a report shows. */
static TrialState run_stretch(Turns *turns, size_t index, TrialMetric *metrics) {
    const Task *task = turns->players[index].task;
    const double *first = run(turns, index, 1);
    const double *last = run(turns, index, TRIAL_STRETCH - 1);
    if (!first || !last) {
        return TRIAL_FAILED;
    }
    TrialState state = TRIAL_PASSED;
    for (size_t m = 0; m < task->record->metric_count; m++) {
        if (m == 0 || task->record->metrics[m].traits.shown != SHOWN_NEVER) {
            state = worse_of(
                state, trial_add_stretch(&metrics[m], first[m], last[m], task->active->method->tolerance));
        }
    }
    return state;
}

static Ground run_steps(Turns *turns) {
    TrialMetric *metrics[MAX_OPEN_CELLS] = {0};
    for (size_t i = 0; i < turns->count; i++) {
        metrics[i] = ARENA_NEW(turns->arena, TrialMetric, turns->players[i].job.metric_count);
        if (!run_block(turns, i, metrics[i])) {
            return GROUND_NEEDS_TRIAL;
        }
    }
    TrialState state = TRIAL_OPEN;
    while (state == TRIAL_OPEN) {
        state = TRIAL_PASSED;
        for (size_t i = 0; state != TRIAL_FAILED && i < turns->count; i++) {
            state = worse_of(state, run_stretch(turns, i, metrics[i]));
        }
    }
    return state == TRIAL_PASSED ? GROUND_TRIAL_PASSED : GROUND_TRIAL_FAILED;
}

Ground trial_run(Turns *turns) {
    for (Player *player = turns->players; player < turns->players + turns->count; player++) {
        job_set_counts(&player->job, 0, MAX_REPETITIONS);
    }
    turns_open(turns);
    Ground ground = run_steps(turns);
    workers_clear(turns->pool);
    return ground;
}
