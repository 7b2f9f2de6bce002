#include "runner/run/keeper.h"

void keeper_stop(Keeper *keeper) {
    Error ignored;
    worker_stop(keeper->worker, &ignored);
    *keeper = (Keeper){0};
}

/* It sees the task's GPUs, and none of its variables. */
static WorkerProcess *start(const Task *task, const Job *job, Error *error) {
    Arena arena = {0};
    Settings device = {0};
    settings_put(&arena, &device, &(Setting){.name = "device", .text = job->gpu->uuid});
    char **environment = task_environment(&arena, task, &device, NULL);
    WorkerProcess *worker =
        worker_start(&(WorkerCommand){.mode = "survey", .folder = ".", .environment = environment}, error);
    arena_clear(&arena);
    return worker;
}

/* A keeper that fails costs only time, and the job's own worker will meet the same fault and report it. */
void keeper_suit(Keeper *keeper, const Task *task, const Job *job, const Watch *watch) {
    const WorkloadSpec *spec = task->cell->level->workload->spec;
    if (spec->starts_programs || spec->opens_gpu || job->trace_folder || job->profile) {
        keeper_stop(keeper);
    } else if (job->gpu && !keeper->is_tried) {
        Error ignored;
        *keeper = (Keeper){start(task, job, &ignored), .is_tried = true};
        if (keeper->worker) {
            worker_ask(keeper->worker, NULL, watch, &ignored);
        }
    }
}
