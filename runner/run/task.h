/* The cells of a plan that can run, each joined to its record and given a process. */
#pragma once

#include "runner/plan/plan.h"
#include "runner/run/schedule.h"

/* A comparison while it runs. All its cells get the same rounds. */
typedef struct {
    const Experiment *experiment;
    const Comparison *comparison;
    ComparisonRecord *record;
    const Method *method; /* of the stored run */
    bool finished;
    bool has_chosen; /* its `interleaving`, in this run or in the one that it resumes */
    Interleaving interleaving;
    size_t begun_round; /* the latest that one of its cells has come up in */
    size_t cells_left;  /* in the current round */
} ActiveComparison;

typedef enum { TRACING_OFF, TRACING_APART, TRACING_TIMED_RUNS } Tracing;

typedef struct {
    ActiveComparison *active;
    const Cell *cell;
    CellRecord *record;
    WorkerNeeds needs; /* its spec's, with the isolation that holds for it */
    Slot slot;
    bool is_due;                /* it has yet to run in the current round */
    bool screens;               /* it is part of the current round of screening */
    const Outcome *prepared;    /* of the variant that it needs, or NULL */
    const char *program_sha256; /* in its first round, if it starts a program */
    Tracing tracing;
    bool has_trace; /* in the store, of a run that was not interrupted */
} Task;

typedef struct {
    ActiveComparison *comparisons;
    size_t comparison_count;
    Task *tasks;
    size_t task_count;
} TaskList;

/* `record` came from `plan`. */
TaskList task_list_create(Arena *arena, const Plan *plan, ScenarioRecord *record);

/* The baseline that the task's jobs carry, or NULL. */
const Level *task_baseline(const Task *task);

/* Its record, if the task's workload outlives it; else NULL. */
const CellRecord *task_spared_baseline(const Task *task);

bool task_starts_programs(const Task *task);

/* Whether it has not failed, and has been neither skipped nor dropped. */
bool cell_is_alive(const CellRecord *cell);

/* The environment of the task's worker: gpuexp's own, with the cell's variables and its GPUs. `jit_cache` is
 * the private folder that the task needs, or NULL. Without that and `device`, the task may be NULL too. */
char **task_environment(Arena *arena, const Task *task, const Settings *settings, const char *jit_cache);
