/* A libcufft for the fake CUDA, whose functions it finds in the worker. FFTW does the transforms.
 *
 * A transform takes as long as reading its input and writing its output at FAKE_MEMORY_RATE. With
 * FAKE_CUFFT_LOG=FILE, each plan adds a line there: the process, and what it found in the JIT cache. */
#include "tests/fake/fake.h"

#include <fftw3.h>
#include <stdio.h>
#include <unistd.h>

enum { SUCCESS = 0, ALLOC_FAILED = 2, INTERNAL_ERROR = 5, MAX_PLANS = 256, MAX_RANK = 3 };
enum { C2C = 0x29, R2C = 0x2a, C2R = 0x2c, DOUBLE = 0x40 };

typedef struct {
    cudaStream_t stream;
    int type;
    int rank;
    int lengths[MAX_RANK];
    int batch;
    bool exists;
    bool loaded;
} Plan;

static Plan plans[MAX_PLANS];

#define FAKE_CUFFT_CALL()                                                                                    \
    if (fake_call_fails()) {                                                                                 \
        return INTERNAL_ERROR;                                                                               \
    }

static Plan *plan_of(int handle) {
    fake_require(handle >= 0 && handle < MAX_PLANS && plans[handle].exists, "there is no such cuFFT plan");
    return &plans[handle];
}

int cufftGetVersion(int *version) {
    FAKE_CUFFT_CALL()
    *version = 99807;
    return SUCCESS;
}

int cufftCreate(int *handle) {
    FAKE_CUFFT_CALL()
    for (*handle = 0; *handle < MAX_PLANS; ++*handle) {
        if (!plans[*handle].exists) {
            plans[*handle] = (Plan){.exists = true};
            return SUCCESS;
        }
    }
    return ALLOC_FAILED;
}

int cufftDestroy(int handle) {
    plan_of(handle)->exists = false;
    FAKE_CUFFT_CALL()
    return SUCCESS;
}

static const char *use_jit_cache(void) {
    const char *folder = getenv("CUDA_CACHE_PATH");
    if (!folder || fake_setting("CUDA_CACHE_DISABLE", 0)) {
        return "off";
    }
    char path[4096];
    snprintf(path, sizeof path, "%s/kernel", folder);
    bool found = access(path, F_OK) == 0;
    FILE *entry = fopen(path, "w");
    fake_require(entry && fclose(entry) == 0, "the JIT cache cannot be written");
    return found ? "hit" : "miss";
}

static void log_plan(void) {
    const char *path = getenv("FAKE_CUFFT_LOG");
    FILE *log = path ? fopen(path, "a") : NULL;
    if (log) {
        fprintf(log, "%d %s\n", (int)getpid(), use_jit_cache());
        fclose(log);
    }
}

int cufftMakePlanMany(int handle, int rank, const int *lengths, const int *input_layout, int input_stride,
                      int input_distance, const int *output_layout, int output_stride, int output_distance,
                      int type, int batch, size_t *work_bytes) {
    (void)input_stride, (void)input_distance, (void)output_stride, (void)output_distance;
    FAKE_CUFFT_CALL()
    fake_require(!input_layout && !output_layout, "only dense layouts are faked");
    fake_require(rank >= 1 && rank <= MAX_RANK && batch >= 1, "a plan has no shape");
    fake_require(!fake_gate_is_shut(), "a plan is made behind the gate");
    Plan *plan = plan_of(handle);
    *plan = (Plan){.exists = true, .type = type, .rank = rank, .batch = batch};
    memcpy(plan->lengths, lengths, (size_t)rank * sizeof *lengths);
    *work_bytes = 0;
    log_plan();
    return SUCCESS;
}

int cufftSetStream(int handle, cudaStream_t stream) {
    FAKE_CUFFT_CALL()
    plan_of(handle)->stream = stream;
    return SUCCESS;
}

/* The real numbers in one array of the batch. */
static size_t count_numbers(const Plan *plan, bool is_real) {
    int last = plan->lengths[plan->rank - 1];
    size_t count = (size_t)(is_real ? last : (plan->type & ~DOUBLE) == C2C ? 2 * last : 2 * (last / 2 + 1));
    for (int i = 0; i < plan->rank - 1; i++) {
        count *= (size_t)plan->lengths[i];
    }
    return count;
}

#define TRANSFORM(prefix)                                                                                    \
    do {                                                                                                     \
        unsigned flags = FFTW_ESTIMATE | FFTW_UNALIGNED;                                                     \
        prefix##_plan made =                                                                                 \
            kind == C2C   ? prefix##_plan_dft(plan->rank, plan->lengths, input, output, direction, flags)    \
            : kind == R2C ? prefix##_plan_dft_r2c(plan->rank, plan->lengths, input, output, flags)           \
                          : prefix##_plan_dft_c2r(plan->rank, plan->lengths, input, output, flags);          \
        prefix##_execute(made);                                                                              \
        prefix##_destroy_plan(made);                                                                         \
    } while (false)

static void transform(const Plan *plan, void *input, void *output, int direction) {
    int kind = plan->type & ~DOUBLE;
    if (plan->type & DOUBLE) {
        TRANSFORM(fftw);
    } else {
        TRANSFORM(fftwf);
    }
}

static int execute(int handle, int type, char *input, char *output, int direction) {
    FAKE_CUFFT_CALL()
    Plan *plan = plan_of(handle);
    int kind = type & ~DOUBLE;
    fake_require(plan->type == type, "a plan is executed as another type");
    fake_require(kind == C2C || input != output, "real transforms in place are not faked");
    fake_load_kernel(&plan->loaded);
    size_t batch = (size_t)plan->batch;
    size_t number_bytes = type & DOUBLE ? sizeof(double) : sizeof(float);
    size_t input_bytes = number_bytes * count_numbers(plan, kind == R2C);
    size_t output_bytes = number_bytes * count_numbers(plan, kind == C2R);
    fake_require_reachable(input, batch * input_bytes);
    fake_require_reachable(output, batch * output_bytes);
    fake_spend(plan->stream, (double)(batch * (input_bytes + output_bytes)) / FAKE_MEMORY_RATE);
    for (size_t i = 0; i < batch; i++) {
        transform(plan, input + i * input_bytes, output + i * output_bytes, direction);
    }
    if (kind == C2R) {
        memset(input, 0xff, batch * input_bytes); /* cuFFT uses it as scratch space */
    }
    fake_corrupt(output, batch * output_bytes);
    return SUCCESS;
}

int cufftExecC2C(int handle, void *input, void *output, int direction) {
    return execute(handle, C2C, input, output, direction);
}

int cufftExecZ2Z(int handle, void *input, void *output, int direction) {
    return execute(handle, C2C | DOUBLE, input, output, direction);
}

int cufftExecR2C(int handle, void *input, void *output) {
    return execute(handle, R2C, input, output, 0);
}

int cufftExecD2Z(int handle, void *input, void *output) {
    return execute(handle, R2C | DOUBLE, input, output, 0);
}

int cufftExecC2R(int handle, void *input, void *output) {
    return execute(handle, C2R, input, output, 0);
}

int cufftExecZ2D(int handle, void *input, void *output) {
    return execute(handle, C2R | DOUBLE, input, output, 0);
}
