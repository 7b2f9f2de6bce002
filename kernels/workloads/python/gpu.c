/* With `timer: kernel`, a repetition is two calls: a plain one for the host's times, since recording slows
 * each launch, and one that CUPTI records. */
#include "base/clock.h"
#include "kernels/cuda/cache.h"
#include "kernels/cuda/recorder.h"
#include "kernels/worker/probes.h"
#include "kernels/workloads/python/function.h"
#include "kernels/workloads/python/spec.h"

#include <math.h>

enum { CALLS_BEFORE_TRACING = 3 };

/* A function that waits for the GPU waits for the gate too, so that gives up after a while. */
static const double most_gate_s = 0.05;

typedef struct {
    Function function;
    CacheFlush flush;
    bool uses_cupti;
    bool marks_calls; /* for the tracer */
} GpuFunction;

static bool prepare(GpuFunction *own, PythonStep step, Error *error) {
    return function_step(&own->function, step, error) && CUDA(cudaDeviceSynchronize(), error) &&
           cache_flush_run(&own->flush, error);
}

static bool call(void *state, Error *error) {
    Function *function = &((GpuFunction *)state)->function;
    bool ok = function_step(function, PYTHON_CALL, error) && CUDA(cudaDeviceSynchronize(), error);
    function->times.wall_s = clock_monotonic_s() - function->times.start_s;
    return ok;
}

static bool time_by_wall(void *state, PythonStep before, double *time_s, Error *error) {
    GpuFunction *own = state;
    if (!prepare(own, before, error)) {
        return false;
    }
    if (own->marks_calls) {
        range_begin(PYTHON_CALL_RANGE);
    }
    bool ok = call(own, error);
    if (own->marks_calls) {
        range_end();
    }
    *time_s = own->function.times.wall_s;
    return ok;
}

static bool time_by_cupti(void *state, PythonStep before, double *time_s, Error *error) {
    GpuFunction *own = state;
    Recording recording;
    if (!prepare(own, before, error) || !recorder_start(own->function.measurement->gpu, error) ||
        !recorder_stop(call(own, error), &recording, error)) {
        return false;
    }
    *time_s = recording.busy_s;
    return *time_s > 0 ||
           WRONG(&own->function, error,
                 "a call gave the GPU no work, so it reuses an earlier result, or it works on the "
                 "CPU and needs `device: cpu` or `timer: wall`");
}

/* A traced job has no warm-up, and what the second call does for the first time is not to be blamed. */
static bool prepare_tracing(GpuFunction *own, Error *error) {
    double unused_s = 0;
    bool ok = true;
    for (int i = 0; ok && i < CALLS_BEFORE_TRACING; i++) {
        ok = time_by_wall(own, PYTHON_RESTORE, &unused_s, error);
    }
    own->marks_calls = true;
    return ok;
}

/* The frameworks' own CUPTI is tried first, since the machine may have no other. */
static bool open_timer(GpuFunction *own, Measurement *measurement, Error *error) {
    if (own->function.cupti) {
        cupti_timer_open(0, own->function.cupti, &(Error){0});
    }
    const char *obstacle = NULL;
    own->uses_cupti = true;
    return recorder_open(measurement, &obstacle, error) &&
           (!obstacle || SKIP(measurement, error, "%s; without CUPTI, use `timer: wall`", obstacle));
}

static bool set_up(void *state, Measurement *measurement, Error *error) {
    GpuFunction *own = state;
    if (!function_open(&own->function, measurement, error) ||
        !cache_flush_open(&own->flush, measurement, error)) {
        return false;
    }
    if (measurement->settings->energy && own->function.changes_arguments) {
        return SKIP(measurement, error,
                    "the energy would include restoring the arguments that the function changes");
    }
    if (measurement->job->trace_folder) {
        return prepare_tracing(own, error);
    }
    return measurement->settings->timer != TIMER_KERNEL || measurement->job->profile ||
           open_timer(own, measurement, error);
}

static bool run(void *state, Measurement *measurement, Error *error) {
    GpuFunction *own = state;
    WorkWatcher watcher = measurement->gpu->watcher;
    if (watcher.watch) {
        return prepare(own, PYTHON_RESTORE, error) &&
               watcher.watch(watcher.state, (WatchedWork){call, own}, error);
    }
    double time_s = 0;
    if (!time_by_wall(own, PYTHON_RESTORE, &time_s, error)) {
        return false;
    }
    CallTimes plain = own->function.times;
    if (own->uses_cupti && !measurement->in_pass && !time_by_cupti(own, PYTHON_RESTORE, &time_s, error)) {
        return false;
    }
    /* Recording adds code to each block, which can make a long kernel outlast the whole plain call. */
    function_report(&own->function, fmin(time_s, plain.wall_s), plain);
    return true;
}

/* A gate holds the caller's stream while the function queues its work, and a second one, which is open by its
 * turn, stands for the caller's next kernel. Even short work that the stream does not wait for ends after it.
 */
static bool call_between_gates(GpuFunction *own, Error *error) {
    Gpu *gpu = own->function.measurement->gpu;
    cudaStream_t stream = (cudaStream_t)own->function.stream; /* NOLINT(performance-no-int-to-ptr) */
    uint64_t limit_ns = (uint64_t)(1e9 * fmin(2 * own->function.times.launch_s + 1e-3, most_gate_s));
    *gpu->gate = (Gate){0};
    bool ok = CUDA(launch_gate(gpu->gate_on_device, limit_ns, stream), error) &&
              function_step(&own->function, PYTHON_CALL, error) &&
              CUDA(launch_gate(gpu->gate_on_device, 0, stream), error);
    gpu->gate->open = 1;
    return ok;
}

static bool check_streams(GpuFunction *own, Error *error) {
    Recording recording;
    if (!prepare(own, PYTHON_RESTORE, error) || !recorder_start(own->function.measurement->gpu, error) ||
        !recorder_stop(call_between_gates(own, error), &recording, error)) {
        return false;
    }
    return !(recording.late_s > 0) ||
           WRONG(
               &own->function, error,
               "the function leaves work running on another stream, for which its caller's next kernel would "
               "not wait; before it returns, make the current stream wait for that one");
}

static bool verify(void *state, Measurement *measurement, Error *error) {
    (void)measurement;
    GpuFunction *own = state;
    Stopwatch stopwatch = own->uses_cupti ? (Stopwatch){time_by_cupti, own, .is_wall = false}
                                          : (Stopwatch){time_by_wall, own, .is_wall = true};
    return (!own->uses_cupti || !own->function.is_checked || check_streams(own, error)) &&
           function_verify(&own->function, stopwatch, error);
}

static bool tear_down(void *state, Measurement *measurement, Error *error) {
    (void)measurement;
    GpuFunction *own = state;
    cache_flush_close(&own->flush);
    return function_close(&own->function, error);
}

const Operations python_on_gpu = {
    .state_bytes = sizeof(GpuFunction),
    .set_up = set_up,
    .run = run,
    .verify = verify,
    .tear_down = tear_down,
    .survives_failure = true,
};
