/* Gets one cell's samples for one round from workers. */
#pragma once

#include "runner/process/worker.h"
#include "runner/run/keeper.h"
#include "runner/run/progress.h"
#include "runner/run/task.h"
#include "runner/trace/folder.h"

typedef struct {
    WorkerProcess *worker; /* NULL for a free place */
    size_t process;
} LiveWorker;

/* Holds the workers that the next tasks may share. There are several only for cells that take turns. */
typedef struct {
    const Machine *machine;
    const char *folder; /* the scenario's */
    Progress *progress;
    const char *variants; /* the folder that holds them, or NULL */
    LiveWorker live[MAX_OPEN_CELLS];
    Keeper keeper;
} WorkerPool;

/* `method` is the cell's in this round. With a `trace`, every repetition is traced through it. Whatever goes
 * wrong, a caught signal too, comes back as a failed outcome. It lives in the arena. */
Outcome workers_measure(WorkerPool *pool, Arena *arena, const Task *task, const Method *method,
                        TraceFolder *trace);

/* The two parts of that. Asking starts the task's worker unless it has one, so workers_keep comes first. */
Job workers_job(const WorkerPool *pool, Arena *arena, const Task *task, const Method *method);
Outcome workers_ask(WorkerPool *pool, Arena *arena, const Task *task, const Job *job,
                    const CellRequest *request, const Watch *watch);

bool workers_have(WorkerPool *pool, const Task *task);

/* Ends all workers but those of these processes. */
void workers_keep(WorkerPool *pool, const size_t *processes, size_t count);

/* Ends them all, so that the next task gets a fresh one. */
void workers_clear(WorkerPool *pool);
