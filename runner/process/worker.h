/* Starts, questions and ends one gpuexp-worker process. Whatever it does, the caller lives on. */
#pragma once

#include "base/error.h"

#include <stddef.h>

typedef struct WorkerProcess WorkerProcess;

typedef struct {
    const char *program; /* its name beside gpuexp; NULL for gpuexp-worker */
    const char *mode;    /* "survey", "prepare" or "serve" */
    const char *folder;
    char *const *environment;
    bool is_attached; /* as in WorkerNeeds, like the next two */
    const char *interpreter;
    const char *script;
} WorkerCommand;

typedef struct {
    double deadline_s;           /* on the monotonic clock */
    double timeout_s;            /* how long that allowed, for the message */
    void (*tick)(void *context); /* optional; called twice a second while waiting */
    void *context;
    void (*before_kill)(
        void *context); /* optional; called once the deadline has passed or a signal was caught */
    void *kill_context;
} Watch;

/* The worker leads a process group of its own. Returns NULL if it cannot be started. */
WorkerProcess *worker_start(const WorkerCommand *command, Error *error);

/* Sends `request` unless it is NULL, and returns the next line, which lasts until the next call.
 * Returns NULL, having ended the worker, if it died, passed the deadline or a signal was caught. */
const char *worker_ask(WorkerProcess *worker, const char *request, const Watch *watch, Error *error);

/* The two halves of worker_ask, for workers that work at the same time. `request` must last until its answer.
 */
void worker_send(WorkerProcess *worker, const char *request, const Watch *watch);

/* Returns as worker_ask does, for the first of the workers to get that far, and its position in `which`.
 * Each entry is NULL or owes an answer, and at least one does. */
const char *worker_await(WorkerProcess *const *workers, size_t count, size_t *which, Error *error);

/* Lets the worker end, ends whatever is left of its group, and frees it. Takes NULL.
 * Returns false if a worker that had answered did not end well. */
bool worker_stop(WorkerProcess *worker, Error *error);
