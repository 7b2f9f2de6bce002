/* Streams, events and the gate of the fake CUDA. */
#include "tests/fake/fake.h"

#include <math.h>

enum { QUEUE_ENTRIES = 1024, DEFAULT_STREAM_ID = 7 };

static const double gate_wait_s = 20e-6;

struct CUstream_st {
    double time_s;
    int device;
    uint32_t id;
};

struct CUevent_st {
    double time_s;
    int device;
};

static double host_time_s; /* up to which the host has waited */
static double latest_time_s;
static struct CUstream_st default_stream = {.id = DEFAULT_STREAM_ID};
static uint32_t last_stream_id = DEFAULT_STREAM_ID;
static Gate *last_gate;
static int gated_entries;
static bool gate_may_time_out;

void fake_allow_gate_timeouts(bool allowed) {
    gate_may_time_out = allowed;
}

bool fake_gate_is_shut(void) {
    return last_gate && !last_gate->open && !last_gate->timed_out;
}

double (*fake_observers[FAKE_OBSERVERS])(FakeOperation operation);

static double observe(FakeOperation operation) {
    double added_s = 0;
    for (size_t i = 0; operation.kind != FAKE_UNRECORDED && i < FAKE_OBSERVERS; i++) {
        added_s += fake_observers[i] ? fake_observers[i](operation) : 0;
    }
    return added_s;
}

void fake_spend(cudaStream_t stream, double seconds) {
    fake_spend_on(FAKE_KERNEL, stream, seconds);
}

void fake_spend_on(FakeKind kind, cudaStream_t stream, double seconds) {
    fake_require(!fake_gate_is_shut() || ++gated_entries < QUEUE_ENTRIES,
                 "the queue behind the gate is full");
    fake_require(!stream || stream->device == fake_current_device(), "work goes to another GPU's stream");
    stream = stream ? stream : &default_stream;
    double start_s = fmax(stream->time_s, host_time_s);
    stream->time_s = start_s + seconds + observe((FakeOperation){kind, start_s, seconds, stream->id});
    latest_time_s = fmax(latest_time_s, stream->time_s);
}

void fake_load_kernel(bool *loaded) {
    fake_require(*loaded || !fake_gate_is_shut(), "a kernel is first loaded behind the gate");
    *loaded = true;
}

static cudaError_t wait_until(double time_s) {
    FAKE_CALL()
    if (gate_may_time_out && fake_gate_is_shut()) {
        last_gate->timed_out = 1;
    }
    fake_require(!fake_gate_is_shut(), "the host waits for work behind a shut gate");
    host_time_s = fmax(host_time_s, time_s);
    return cudaSuccess;
}

cudaError_t launch_gate(Gate *gate, uint64_t limit_ns, cudaStream_t stream) {
    FAKE_CALL()
    fake_require(!gate->open || limit_ns == 0, "the gate is open from the start");
    /* It has been waiting while the host queued the work, which the fake does in no time. */
    double end_s = limit_ns ? host_time_s : fmax(host_time_s, (stream ? stream : &default_stream)->time_s);
    observe((FakeOperation){FAKE_GATE, end_s - gate_wait_s, gate_wait_s,
                            (stream ? stream : &default_stream)->id});
    last_gate = gate;
    gated_entries = 0;
    if (!gate->open && fake_setting("CUDA_LAUNCH_BLOCKING", 0)) {
        gate->timed_out = 1;
        fake_spend_on(FAKE_UNRECORDED, stream, (double)limit_ns / 1e9);
    }
    return cudaSuccess;
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t *pStream, unsigned flags) {
    (void)flags;
    FAKE_CALL()
    *pStream = calloc(1, sizeof **pStream);
    (*pStream)->device = fake_current_device();
    (*pStream)->id = ++last_stream_id;
    return cudaSuccess;
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
    free(stream);
    FAKE_CALL()
    return cudaSuccess;
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags) {
    (void)flags;
    FAKE_CALL()
    stream = stream ? stream : &default_stream;
    fake_require(!fake_setting("FAKE_NO_JOINS", 0) || fake_gate_is_shut(),
                 "a stream waits beside running work");
    stream->time_s = fmax(stream->time_s, event->time_s);
    return cudaSuccess;
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
    return wait_until((stream ? stream : &default_stream)->time_s);
}

cudaError_t cudaDeviceSynchronize(void) {
    return wait_until(latest_time_s);
}

cudaError_t cudaEventCreate(cudaEvent_t *event) {
    FAKE_CALL()
    *event = calloc(1, sizeof **event);
    (*event)->device = fake_current_device();
    return cudaSuccess;
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
    free(event);
    FAKE_CALL()
    return cudaSuccess;
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
    FAKE_CALL()
    fake_require(event->device == fake_current_device(), "an event is recorded on another GPU");
    fake_spend_on(FAKE_UNRECORDED, stream, fake_setting("FAKE_EVENT_NS", 0) / 1e9);
    event->time_s = (stream ? stream : &default_stream)->time_s;
    return cudaSuccess;
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
    return wait_until(event->time_s);
}

cudaError_t cudaEventElapsedTime(float *ms, cudaEvent_t start, cudaEvent_t end) {
    FAKE_CALL()
    fake_require(start->device == end->device, "the clocks of two GPUs are compared");
    *ms = (float)((end->time_s - start->time_s) * 1000);
    return end->time_s <= host_time_s ? cudaSuccess : cudaErrorNotReady;
}
