/* What a workload implements, and what it is given.
 *
 * A workload is a folder of kernels/workloads/, which the build finds. Its spec.c defines NAME_spec, its
 * gpu.c NAME_on_gpu, and its cpu.c or fftw.c NAME_on_cpu. */
#pragma once

#include "kernels/protocol/message.h"
#include "kernels/protocol/spec.h"
#include "kernels/worker/device.h"
#include "kernels/worker/host.h"

/* One job while it runs. */
typedef struct {
    Arena *arena; /* lives until the outcome is sent */
    const Job *job;
    const CellSettings *settings; /* the job's, in the struct of its workload */
    Host *host;
    Gpu *gpu;           /* NULL in operations for the CPU */
    json_t *conditions; /* an object, to which a workload adds what it found out or chose */
    Timeline timeline;  /* which a workload may fill from a pass of its own */
    unsigned causes;    /* of disturbance, to which a workload adds those that only it can see */
    bool in_pass;       /* of an instrument, in which the workload's own figures are dropped */
    size_t batch; /* set by a workload whose repetition does its work that many times, and reports on one */
    bool skipped;
    bool wrong_result; /* set by a failed `verify`, and by a workload that checks each repetition itself */
    /* Set by a `verify` that leaves a kernel crashed or still running. Its result stands, nothing is torn
     * down, and the process ends. */
    bool lost_gpu;
    double *values; /* of the current repetition; a workload writes them through measurement_report */
} Measurement;

typedef bool Step(void *state, Measurement *measurement, Error *error);

/* All steps get the same `state`, which starts as `state_bytes` zeros. */
typedef struct {
    size_t state_bytes;
    /* For a spec with `variant`: makes it in its empty folder. It runs once, before the rounds, in another
     * process than the steps, and the measurement has neither `host` nor `gpu`. */
    bool (*prepare)(Measurement *measurement, const char *folder, Error *error);
    Step *set_up;
    Step *run;       /* one repetition; it times itself and reports each metric */
    Step *verify;    /* optional; after the last repetition */
    Step *tear_down; /* always, also after a set_up that failed half-way */
    /* A failure leaves nothing behind, so the process takes further jobs if CUDA reports no error. */
    bool survives_failure;
} Operations;

/* Gives a metric its value in this repetition. A metric that the job did not ask for is dropped. */
void measurement_report(Measurement *measurement, const char *metric, double value);

/* Adds to the condition `warnings`, which marks the cell's verdict. `detail` may be NULL. */
void measurement_warn(Measurement *measurement, const char *code, const char *message, const char *detail);

/* Whether the job's metric with that index may stay without a value. */
bool measurement_is_optional(const Measurement *measurement, size_t metric);

/* As FAIL, where the machine lacks a feature or a library: the cell is skipped with this cause. */
#define SKIP(measurement, error, ...) ((measurement)->skipped = true, FAIL(error, __VA_ARGS__))
