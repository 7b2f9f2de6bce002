#include "runner/run/interleave.h"

#include "runner/process/signals.h"
#include "runner/run/trial.h"

static Ground ground_of(const Task *task) {
    const WorkerNeeds *needs = &task->needs;
    const Placement *placement = task->cell->placement;
    bool by_repetition = needs->isolation == ISOLATION_REPETITION && !task_starts_programs(task);
    if (by_repetition || needs->jit_cache != JIT_CACHE_USERS || task->tracing != TRACING_OFF) {
        return GROUND_OWN_PROCESSES;
    }
    /* On these links a copy is served by caches that the next one finds. */
    LinkKind link = placement->gpu_count > 0 ? placement->gpus[0]->link_kind : LINK_UNKNOWN;
    bool is_cached = link == LINK_COHERENT || link == LINK_INTEGRATED;
    return needs->turns == GROUND_HARMLESS && is_cached ? GROUND_CARRY_OVER : needs->turns;
}

static Ground ground_of_all(Task *const *tasks, size_t count) {
    Ground common = ground_of(tasks[0]);
    for (size_t i = 0; i < count; i++) {
        Ground own = ground_of(tasks[i]);
        if (ground_forbids_slices(own)) {
            return own;
        }
        if (task_starts_programs(tasks[i]) != task_starts_programs(tasks[0])) {
            return GROUND_MIXED;
        }
        common = own == common ? common : GROUND_CARRY_OVER;
    }
    return count > MAX_OPEN_CELLS ? GROUND_TOO_MANY : common;
}

static Interleaving choose(Task *const *tasks, size_t count) {
    Interleave asked = tasks[0]->active->method->interleave;
    Ground ground = ground_of_all(tasks, count);
    if (asked == INTERLEAVE_BLOCKS) {
        return (Interleaving){false, GROUND_ASKED};
    }
    if (asked == INTERLEAVE_AUTO || ground_forbids_slices(ground)) {
        return (Interleaving){ground == GROUND_HARMLESS, ground};
    }
    return (Interleaving){true, ground == GROUND_CARRY_OVER ? ground : GROUND_ASKED};
}

static bool has_baseline(Task *const *tasks, size_t count) {
    bool has = false;
    for (size_t i = 0; i < count; i++) {
        has = has || tasks[i]->cell->baseline != NO_BASELINE;
    }
    return has;
}

bool interleave_wants_turns(Task *const *tasks, size_t count) {
    if (count < 2) {
        return false;
    }
    ActiveComparison *active = tasks[0]->active;
    if (!active->has_chosen &&
        (active->method->interleave == INTERLEAVE_SLICES || has_baseline(tasks, count))) {
        active->interleaving = choose(tasks, count);
        active->has_chosen =
            active->interleaving.ground != GROUND_NEEDS_TRIAL || !trial_may_pay(tasks, count);
        return active->interleaving.in_slices || !active->has_chosen;
    }
    return active->interleaving.in_slices && count <= MAX_OPEN_CELLS;
}

/* Whether the cell can run alone tells whose fault it was. */
static void try_alone(Turns *turns) {
    Player *culprit = &turns->players[turns->culprit];
    const Task *task = culprit->task;
    const char *reason = culprit->outcome.reason;
    culprit->outcome =
        workers_measure(turns->pool, turns->arena, task, &task->cell->level->workload->method, NULL);
    if (culprit->outcome.status == OUTCOME_OK) {
        task->active->interleaving = (Interleaving){false, GROUND_NO_ROOM};
        const char *name = plan_cell_name(turns->arena, task->active->experiment, task->cell->level,
                                          &task->active->comparison->context);
        progress_message(turns->pool->progress,
                         arena_printf(turns->arena,
                                      "taking blocks, since %s cannot run beside the other levels: %s", name,
                                      reason));
    }
}

void interleave_measure(WorkerPool *pool, Arena *arena, Task *const *tasks, size_t count,
                        Outcome **outcomes) {
    ActiveComparison *active = tasks[0]->active;
    Turns *turns = turns_create(pool, arena, tasks, count);
    bool is_trial = !active->has_chosen;
    if (is_trial) {
        Ground ground = trial_run(turns);
        active->interleaving = (Interleaving){ground == GROUND_TRIAL_PASSED, ground};
        active->has_chosen = turns->state == TURNS_GOING || turns->state == TURNS_PARTED;
    } else {
        turns_measure(turns);
    }
    if (turns->state == TURNS_PARTED) {
        active->interleaving = (Interleaving){false, turns->ground};
    } else if (turns->state == TURNS_CROWDED && !signals_caught()) {
        try_alone(turns);
    }
    for (size_t i = 0; i < count; i++) {
        bool is_culprit =
            i == turns->culprit && (turns->state == TURNS_FAILED || turns->state == TURNS_CROWDED);
        outcomes[i] =
            is_culprit || (turns->state == TURNS_GOING && !is_trial) ? &turns->players[i].outcome : NULL;
    }
}
