/* A cell's function, which lives in the interpreter.
 *
 * The worker of `python` is a Python program (program/) that loads gpuexp-python.so and calls its
 * worker_main(). That library is gpuexp-worker with this workload alone, so it has the same measuring loop,
 * timer and instruments. It calls back into Python for each step of a cell. program/gpuexp_worker/library.py
 * mirrors the types of this header and of arrays.h. */
#pragma once

#include "kernels/protocol/roofline.h"
#include "kernels/worker/workload.h"

typedef enum {
    PYTHON_OPEN,    /* loads the source, makes the inputs and calls the function for the first time */
    PYTHON_RESTORE, /* undoes what the last call did to its arguments */
    PYTHON_CALL,    /* returns when the function has, and any result of JAX is ready */
    PYTHON_VERIFY,
    PYTHON_RENEW, /* in place of PYTHON_RESTORE: the next call gets new inputs */
    PYTHON_FEIGN, /* makes new inputs, so caches suffer as from PYTHON_RENEW, and restores the old ones */
    PYTHON_CLOSE,
} PythonStep;

typedef struct {
    double start_s;  /* on the monotonic clock */
    double launch_s; /* until the function returned */
    double wall_s;   /* until the step did; gpu.c adds its wait for the GPU */
} CallTimes;

/* `cell` tells the open cells apart. `request` is JSON for PYTHON_OPEN, and else NULL. Returns NULL, or a
 * JSON object that lasts until the next step, with any of "error", "wrong_result", "conditions", "warnings"
 * and "opened". */
typedef const char *PythonCallback(PythonStep step, const void *cell, const char *request, CallTimes *times);

/* Python calls this before worker_main(). */
void gpuexp_python_attach(PythonCallback *callback);

typedef struct {
    Measurement *measurement;
    Work work;
    bool is_checked;
    bool changes_arguments;
    double first_call_s;
    const char *cupti;   /* the file that the frameworks bring, or NULL */
    uintptr_t stream;    /* their current one */
    CallTimes times;     /* of the last call */
    double least_time_s; /* of the repetitions */
} Function;

/* Close it after a failure too. */
bool function_open(Function *function, Measurement *measurement, Error *error);
bool function_close(Function *function, Error *error);

bool function_step(Function *function, PythonStep step, Error *error);

/* Reports a repetition, whose time by the cell's timer is `time_s`. */
void function_report(Function *function, double time_s, CallTimes times);

/* Times one call by the cell's timer, after the step `before`. */
typedef struct {
    bool (*time)(void *state, PythonStep before, double *time_s, Error *error);
    void *state;
    bool is_wall;
} Stopwatch;

/* Ends the cell as one whose function is wrong. */
#define WRONG(function, error, ...)                                                                          \
    ((function)->measurement->wrong_result = true, FAIL(error, "verification failed: " __VA_ARGS__))

/* Checks the results against the baseline's, and that the repetitions reused none. */
bool function_verify(Function *function, Stopwatch stopwatch, Error *error);
