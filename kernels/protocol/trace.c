/* The instrument behind `trace: true`. Its pass is a job of its own, which runner/run/tracing.c asks for. */
#include "kernels/protocol/spec.h"

static bool suits(const WorkloadSpec *spec) {
    return spec->is_traceable;
}

static bool is_on(const CellSettings *cell) {
    return cell->trace;
}

static const Parameter parameters[] = {
    {.name = "trace",
     BIND_FLAG(CellSettings, trace),
     .if_absent = "false",
     .help = "Also record the program's CUDA work, in one more run that is not timed"},
    {.name = "trace_timed_runs",
     BIND_FLAG(CellSettings, trace_timed_runs),
     .if_absent = "false",
     .help =
         "With `trace`, make no further run: trace the timed ones, whose figures then include the tracing"},
};

const InstrumentSpec trace_instrument = {
    .suits = suits,
    .parameters = parameters,
    .parameter_count = COUNT_OF(parameters),
    .is_on = is_on,
};
