#include "kernels/cuda/pipeline.h"
#include "kernels/cuda/timeline.h"
#include "kernels/workloads/overlap/slowdown.h"

#include <math.h>

/* What one run through the chunks does. */
typedef struct {
    size_t chunks;
    bool copies;
    bool computes;
} Pass;

typedef struct {
    Chunks chunks;
    Slowdown slowdown;
    Streams streams;
    CufftPlan *plans; /* one for each stream */
    Timer timer;
    Pass pass;
} Overlap;

static bool enqueue_step(Overlap *overlap, size_t chunk, SpanKind step, Error *error) {
    const Chunks *chunks = &overlap->chunks;
    const Pass *pass = &overlap->pass;
    bool computes = step == SPAN_COMPUTE;
    if (!(computes ? pass->computes : pass->copies) ||
        (step == SPAN_DOWNLOAD && !chunks->settings.download)) {
        return true;
    }
    size_t index = chunk % overlap->streams.count;
    cudaStream_t stream = overlap->streams.items[index];
    return computes ? chunks_transform(chunks, chunk, &overlap->plans[index], chunks->settings.ffts, error)
           : step == SPAN_UPLOAD ? chunks_upload(chunks, chunk, stream, error)
                                 : chunks_download(chunks, chunk, stream, error);
}

static bool enqueue(void *state, const cudaStream_t *timed, Error *error) {
    (void)timed;
    Overlap *overlap = state;
    size_t count = overlap->pass.chunks;
    size_t group = overlap->chunks.settings.order == ORDER_BREADTH ? overlap->streams.count : 1;
    for (size_t first = 0; first < count; first += group) {
        for (SpanKind step = 0; step < SPAN_KIND_COUNT; step++) {
            for (size_t chunk = first; chunk < first + group && chunk < count; chunk++) {
                if (!enqueue_step(overlap, chunk, step, error)) {
                    return false;
                }
            }
        }
    }
    return true;
}

static bool time_pass(Overlap *overlap, Pass pass, double *elapsed_s, Error *error) {
    overlap->pass = pass;
    bool ok = timer_run(&overlap->timer, error);
    *elapsed_s = overlap->timer.elapsed_s;
    return ok;
}

static bool set_up(void *state, Measurement *measurement, Error *error) {
    Overlap *overlap = state;
    const OverlapSettings *settings = &overlap->chunks.settings;
    const Cufft *cufft = cufft_open(measurement, error);
    if (!cufft || !chunks_create(&overlap->chunks, measurement, error)) {
        return false;
    }
    overlap->plans = ARENA_NEW(measurement->arena, CufftPlan, settings->streams);
    if (!streams_create(&overlap->streams, measurement->arena, settings->streams, error)) {
        return false;
    }
    for (size_t i = 0; i < settings->streams; i++) {
        cudaStream_t stream = settings->default_stream ? NULL : overlap->streams.items[i];
        if (!chunks_plan(&overlap->chunks, &overlap->plans[i], cufft, stream, error)) {
            return false;
        }
    }
    /* No gate: the pace at which the host issues the steps is part of the question. */
    TimedWork work = {
        .enqueue = enqueue,
        .state = overlap,
        .stream_count = settings->streams + settings->default_stream,
        .streams = overlap->streams.items,
        .may_block = true,
    };
    Pass loading = {.chunks = settings->streams, .copies = true, .computes = true};
    double elapsed_s = 0;
    return slowdown_open(&overlap->slowdown, &overlap->chunks, cufft, measurement, error) &&
           timer_open(&overlap->timer, measurement, work, error) &&
           time_pass(overlap, loading, &elapsed_s, error);
}

static bool run(void *state, Measurement *measurement, Error *error) {
    Overlap *overlap = state;
    size_t count = overlap->chunks.settings.chunks;
    double copy_s = 0;
    double compute_s = 0;
    double both_s = 0;
    double slowdown = 0;
    if (!time_pass(overlap, (Pass){.chunks = count, .copies = true}, &copy_s, error) ||
        !time_pass(overlap, (Pass){.chunks = count, .computes = true}, &compute_s, error) ||
        !time_pass(overlap, (Pass){.chunks = count, .copies = true, .computes = true}, &both_s, error) ||
        !slowdown_measure(&overlap->slowdown, copy_s / (double)count, &slowdown, error)) {
        return false;
    }
    double ideal_s = fmax(copy_s, compute_s);
    double serial_s = copy_s + compute_s;
    measurement_report(measurement, "time", both_s);
    measurement_report(measurement, "copy_time", copy_s);
    measurement_report(measurement, "compute_time", compute_s);
    measurement_report(measurement, "ideal_time", ideal_s);
    measurement_report(measurement, "serial_time", serial_s);
    measurement_report(measurement, "overlap", (serial_s - both_s) / (serial_s - ideal_s));
    measurement_report(measurement, "slowdown", slowdown);
    measurement_report(measurement, "time_over_ideal", both_s / ideal_s);
    measurement_report(measurement, "throughput",
                       (double)(count * overlap->chunks.settings.size_bytes) / both_s);
    return true;
}

static bool run_recorded(void *state, bool is_rehearsal, Error *error) {
    Overlap *overlap = state;
    const OverlapSettings *settings = &overlap->chunks.settings;
    Pass pass = {
        .chunks = is_rehearsal ? settings->streams : settings->chunks, .copies = true, .computes = true};
    double elapsed_s = 0;
    return time_pass(overlap, pass, &elapsed_s, error);
}

/* The passes that only copy or only compute leave right results behind, which would hide a step that
 * ran out of turn. So the pipeline runs once more, on wiped buffers. */
static bool verify(void *state, Measurement *measurement, Error *error) {
    Overlap *overlap = state;
    Pass pass = {.chunks = overlap->chunks.settings.chunks, .copies = true, .computes = true};
    double elapsed_s = 0;
    return chunks_wipe(&overlap->chunks, error) && time_pass(overlap, pass, &elapsed_s, error) &&
           chunks_verify(&overlap->chunks, error) &&
           timeline_record(measurement, (RecordedWork){run_recorded, overlap}, error);
}

static bool tear_down(void *state, Measurement *measurement, Error *error) {
    Overlap *overlap = state;
    bool settled = gpu_settle(measurement->gpu, error);
    timer_close(&overlap->timer);
    slowdown_close(&overlap->slowdown);
    for (size_t i = 0; i < overlap->streams.count; i++) {
        cufft_plan_destroy(&overlap->plans[i]);
    }
    streams_destroy(&overlap->streams);
    chunks_destroy(&overlap->chunks);
    return settled;
}

const Operations overlap_on_gpu = {
    .state_bytes = sizeof(Overlap),
    .set_up = set_up,
    .run = run,
    .verify = verify,
    .tear_down = tear_down,
};
