/* The worker's half of `trace: true`. A workload that starts a program does so through the job's folder. */
#include "kernels/protocol/trace_folder.h"
#include "kernels/worker/instrument.h"

static bool before_repetition(void *state, Measurement *measurement, Error *error) {
    (void)state;
    (void)error;
    if (measurement->job->trace_folder) {
        if (measurement->settings->spec->starts_programs) {
            trace_folder_empty(measurement->job->trace_folder);
        }
        measurement->causes |= CAUSE_BIT(CAUSE_TRACER);
    }
    return true;
}

const InstrumentHooks trace_hooks = {.before_repetition = before_repetition};
