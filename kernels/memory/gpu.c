#include "kernels/gpu/buffer.h"
#include "kernels/gpu/timer.h"
#include "kernels/memory/launchers.h"
#include "kernels/memory/reference.h"
#include "kernels/memory/result.h"

typedef struct {
    MemorySettings settings;
    Buffer arrays[ARRAY_COUNT];
    Buffer sums;
    MemoryPass pass;
    MemoryShape shape;
    uint32_t passes;
    Timer timer;
} Memory;

static MemoryShape choose_shape(const MemorySettings *memory, const Settings *settings) {
    MemoryShape shape = {
        .elements = (unsigned)settings_integer(settings, "elements"),
        .width_bytes = (unsigned)settings_integer(settings, "width"),
        .block = (unsigned)settings_integer(settings, "block"),
        .grid = (unsigned)settings_integer(settings, "grid"),
    };
    if (shape.elements == 0) {
        /* A block that sums ends in a reduction, which larger tiles make rarer. */
        shape.elements = memory->writes ? 2 : 4;
    }
    if (shape.grid == 0) {
        size_t tile_bytes = (size_t)shape.block * shape.elements * shape.width_bytes;
        size_t tiles = (memory->array_bytes + tile_bytes - 1) / tile_bytes;
        shape.grid = tiles < INT32_MAX ? (unsigned)tiles : INT32_MAX;
    }
    return shape;
}

static bool enqueue(void *state, const cudaStream_t *streams, Error *error) {
    Memory *memory = state;
    memory->passes++;
    return CUDA(launch_memory_pass(memory->pass, memory->shape, streams[0]), error);
}

static bool create_arrays(Memory *memory, Measurement *measurement, Error *error) {
    const MemorySettings *settings = &memory->settings;
    uint32_t seed = measurement->job->seed;
    for (size_t array = 0; array < ARRAY_COUNT; array++) {
        if (memory_uses_array(settings, array) &&
            !buffer_create(&memory->arrays[array], measurement, MEMORY_DEVICE, settings->array_bytes,
                           pattern_of(seed, array), error)) {
            return false;
        }
    }
    return settings->writes || (buffer_create(&memory->sums, measurement, MEMORY_DEVICE,
                                              MEMORY_SUM_WORDS * sizeof(uint32_t), (Pattern){0}, error) &&
                                CUDA(cudaMemset(memory->sums.address, 0, memory->sums.bytes), error));
}

static bool set_up(void *state, Measurement *measurement, Error *error) {
    Memory *memory = state;
    memory->settings = memory_settings(&measurement->job->settings);
    memory->shape = choose_shape(&memory->settings, &measurement->job->settings);
    json_object_set_new(measurement->conditions, "elements", json_integer(memory->shape.elements));
    json_object_set_new(measurement->conditions, "grid", json_integer(memory->shape.grid));
    if (!gpu_check_memory(memory->settings.total_bytes, error) ||
        !create_arrays(memory, measurement, error)) {
        return false;
    }
    memory->pass = (MemoryPass){
        .operation = memory->settings.operation,
        .a = memory->arrays[ARRAY_A].kernel_address,
        .b = memory->arrays[ARRAY_B].kernel_address,
        .out = memory->arrays[ARRAY_OUT].kernel_address,
        .sums = memory->sums.kernel_address,
        .words = memory->settings.words,
        .seed = measurement->job->seed,
    };
    TimedWork work = {.enqueue = enqueue, .state = memory, .stream_count = 1, .operation_count = 1};
    return timer_open(&memory->timer, measurement, work, error);
}

static bool run(void *state, Measurement *measurement, Error *error) {
    Memory *memory = state;
    if (!timer_run(&memory->timer, error)) {
        return false;
    }
    memory_report(measurement, &memory->settings, memory->timer.elapsed_s);
    return true;
}

/* The sums hold every pass so far. */
static bool verify_sum(Memory *memory, uint32_t expected_of_pass, Error *error) {
    /* An even number of passes would shift an error in the high bits out of the total. */
    if (memory->passes % 2 == 0 &&
        !(enqueue(memory, memory->timer.streams, error) && CUDA(cudaDeviceSynchronize(), error))) {
        return false;
    }
    uint32_t sums[MEMORY_SUM_WORDS];
    if (!CUDA(cudaMemcpy(sums, memory->sums.address, sizeof sums, cudaMemcpyDeviceToHost), error)) {
        return false;
    }
    uint32_t sum = 0;
    for (size_t i = 0; i < COUNT_OF(sums); i++) {
        sum += sums[i];
    }
    return memory_check_sum(sum, memory->passes * expected_of_pass, error);
}

static bool verify(void *state, Measurement *measurement, Error *error) {
    Memory *memory = state;
    Gpu *gpu = measurement->gpu;
    Tally tally = 0;
    if (!gpu_clear_tally(gpu, error) || !CUDA(launch_memory_reference(memory->pass, gpu->tally), error) ||
        !gpu_read_tally(gpu, &tally, error)) {
        return false;
    }
    return memory->settings.writes ? memory_check_words(&memory->settings, tally, error)
                                   : verify_sum(memory, (uint32_t)tally, error);
}

static bool tear_down(void *state, Measurement *measurement, Error *error) {
    Memory *memory = state;
    bool settled = gpu_settle(measurement->gpu, error);
    timer_close(&memory->timer);
    buffer_destroy(&memory->sums);
    for (size_t array = 0; array < ARRAY_COUNT; array++) {
        buffer_destroy(&memory->arrays[array]);
    }
    return settled;
}

const Operations memory_on_gpu = {sizeof(Memory), set_up, run, verify, tear_down};
