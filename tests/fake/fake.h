/* A CUDA runtime that runs on the CPU, for tests of the worker's host code; steering.h steers it.
 *
 * Work is done at once, and each stream keeps a clock that the work moves on at the rates below, so
 * device times are exact. What would hang or fault on a GPU aborts. A workload adds C versions of its
 * launchers as launchers_NAME.c. */
#pragma once

#include "kernels/cuda/launchers.h"
#include "tests/fake/steering.h"

/* In bytes a second. */
#define FAKE_INWARD_RATE 50e9
#define FAKE_OUTWARD_RATE 40e9
#define FAKE_PAGEABLE_RATE 10e9
#define FAKE_MEMORY_RATE 2000e9

#define FAKE_PEER_RATE 300e9
#define FAKE_THROUGH_HOST_RATE 20e9

/* In seconds. */
#define FAKE_LAUNCH_TIME 3e-6
#define FAKE_HOST_LOAD_TIME 1e-6

/* Starts every call and launcher, and returns from it if it is the one to fail. Calls from several
 * threads take turns. */
#define FAKE_CALL()                                                                                          \
    __attribute__((cleanup(fake_end_turn), unused)) int turn_ = fake_take_turn();                            \
    if (fake_runtime_call_fails()) {                                                                         \
        return cudaErrorUnknown;                                                                             \
    }
bool fake_call_fails(void);
bool fake_runtime_call_fails(
    void); /* which cudaGetLastError then tells, unlike a call of cuFFT or the driver */
int fake_take_turn(void);
void fake_end_turn(const int *turn);

/* A kernel has crashed with that status, which fails every later call, or with cudaErrorNotReady never ends.
 */
void fake_wreck(cudaError_t status);

/* The calling thread's device, and whether it may touch the memory of `device`. */
int fake_current_device(void);
bool fake_reaches_device(int device);

/* The UUID of the whole GPU or, if it is under MIG and `of_instance` is set, that of the instance. */
void fake_uuid(int device, bool of_instance, char bytes[16]);

/* All memory of the current device. */
size_t fake_memory_bytes(void);

/* The share of the rates above that the current device's link reaches. */
double fake_link_share(void);

/* The share of its rate that FAKE_SLOW leaves to a part of the current device, or to its way to a peer. */
double fake_share(const char *part);
double fake_peer_share(int peer);

/* The rate of a kernel's pass over its data, which then lies in the cache. A fill only leaves it there. */
double fake_memory_rate(void);
void fake_warm_cache(void);

void fake_require(bool condition, const char *violation);

typedef enum {
    FAKE_KERNEL,
    FAKE_COPY,
    FAKE_UPLOAD,
    FAKE_DOWNLOAD,
    FAKE_GRAPH,
    FAKE_GATE,
    FAKE_UNRECORDED
} FakeKind;

/* These move the stream's clock on. The first is for a kernel. */
void fake_spend(cudaStream_t stream, double seconds);
void fake_spend_on(FakeKind kind, cudaStream_t stream, double seconds);

typedef struct {
    FakeKind kind;
    double start_s;
    double seconds;
    uint32_t stream; /* a number of its own for each */
} FakeOperation;

static inline bool fake_is_copy(FakeKind kind) {
    return kind == FAKE_COPY || kind == FAKE_UPLOAD || kind == FAKE_DOWNLOAD;
}

/* The fake CUPTI sets these. Each sees every operation, and gives the time that watching adds to it. */
enum { FAKE_RECORDER, FAKE_PROFILER, FAKE_OBSERVERS };
extern double (*fake_observers[FAKE_OBSERVERS])(FakeOperation operation);

/* Whether a gate holds the streams. */
bool fake_gate_is_shut(void);

/* While allowed, waiting for work behind a shut gate makes it time out, as on a GPU, and does not abort. */
void fake_allow_gate_timeouts(bool allowed);

/* A timed launcher calls this with a flag of its own: a kernel's first launch must not be gated. */
void fake_load_kernel(bool *loaded);

/* Flips a bit of the last byte if the test asks for that. */
void fake_corrupt(void *output, size_t bytes);

/* Overwrites all device memory but the allocations at these two addresses, as a wild kernel might. */
void fake_scribble_outside(const void *one, const void *other);

/* A copy by a kernel. Managed memory that it touches moves to the GPU. */
void fake_copy(void *destination, const void *source, size_t bytes, cudaStream_t stream);

/* Aborts unless a kernel can reach all of these bytes. */
void fake_require_reachable(const void *address, size_t bytes);
