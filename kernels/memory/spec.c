#include "kernels/memory/spec.h"

#include "base/text.h"
#include "kernels/spec/common.h"

/* In the order of Operation. */
static const char *const operations[] = {"read", "write", "copy", "scale", "add", "triad", "dot", NULL};

static const MemorySettings shapes[] = {
    [OPERATION_READ] = {.inputs = 1},
    [OPERATION_WRITE] = {.writes = true},
    [OPERATION_COPY] = {.inputs = 1, .writes = true},
    [OPERATION_SCALE] = {.inputs = 1, .writes = true},
    [OPERATION_ADD] = {.inputs = 2, .writes = true},
    [OPERATION_TRIAD] = {.inputs = 2, .writes = true},
    [OPERATION_DOT] = {.inputs = 2},
};

static const Parameter parameters[] = {
    {.name = "operation",
     .type = PARAMETER_CHOICE,
     .fallback = "triad",
     .choices = operations,
     .help = "What is done to each word of the arrays"},
    {.name = "size",
     .type = PARAMETER_BYTES,
     .fallback = "1GiB",
     .minimum = 4,
     .maximum = MAX_BUFFER_BYTES,
     .help = "Bytes in each array, a multiple of 4"},
    {.name = "elements",
     .type = PARAMETER_COUNT,
     .fallback = "auto",
     .choices = CHOICES("auto"),
     .minimum = 1,
     .maximum = 8,
     .only = ON_GPU,
     .help = "Accesses by a thread to each array in one tile: 1, 2, 4 or 8; auto suits the operation"},
    {.name = "width",
     .type = PARAMETER_BYTES,
     .fallback = "16",
     .minimum = 4,
     .maximum = 16,
     .only = ON_GPU,
     .help = "Bytes in one access: 4, 8 or 16"},
    {.name = "block",
     .type = PARAMETER_COUNT,
     .fallback = "256",
     .minimum = 32,
     .maximum = 1024,
     .only = ON_GPU,
     .help = "Threads in a block, a multiple of 32"},
    {.name = "grid",
     .type = PARAMETER_COUNT,
     .fallback = "auto",
     .choices = CHOICES("auto"),
     .minimum = 1,
     .maximum = INT32_MAX,
     .only = ON_GPU,
     .help = "Blocks; auto is one for each tile"},
    {.name = "threads",
     .type = PARAMETER_COUNT,
     .fallback = "auto",
     .choices = CHOICES("auto"),
     .minimum = 1,
     .maximum = 4096,
     .only = ON_CPU,
     .help = "Bound threads; auto is one for each core of the affinity"},
    TIMER_PARAMETER,
};

MemorySettings memory_settings(const Settings *settings) {
    int operation = text_index(settings_text(settings, "operation"), operations);
    MemorySettings memory = operation < 0 ? (MemorySettings){0} : shapes[operation];
    memory.operation = (Operation)operation;
    memory.array_bytes = (size_t)settings_integer(settings, "size");
    memory.words = memory.array_bytes / sizeof(uint32_t);
    memory.total_bytes = (memory.inputs + memory.writes) * memory.array_bytes;
    return memory;
}

/* 0, which stands for auto or for a parameter of the other device, passes too. */
static bool is_power_of_two(int64_t number) {
    return (number & (number - 1)) == 0;
}

static bool check(const json_t *definition, const Settings *settings, Error *error) {
    (void)definition;
    if (settings_integer(settings, "size") % 4 != 0) {
        return FAIL(error, "the arrays hold 4-byte words, so size must be a multiple of 4, not %s",
                    settings_text(settings, "size"));
    }
    if (!is_power_of_two(settings_integer(settings, "elements"))) {
        return FAIL(error, "elements must be 1, 2, 4, 8 or auto, not %s",
                    settings_text(settings, "elements"));
    }
    if (!is_power_of_two(settings_integer(settings, "width"))) {
        return FAIL(error, "width must be 4, 8 or 16 bytes, not %s", settings_text(settings, "width"));
    }
    if (settings_integer(settings, "block") % 32 != 0) {
        return FAIL(error, "block must be whole warps, a multiple of 32, not %s",
                    settings_text(settings, "block"));
    }
    return true;
}

static Limit limit_of_bandwidth(Arena *arena, const Settings *settings, const Hardware *hardware) {
    return limit_of_memory(arena, hardware, (double)memory_settings(settings).total_bytes);
}

static const Metric metrics[] = {
    {.name = "bandwidth",
     .unit = "B/s",
     .better = BETTER_HIGHER,
     .limit = limit_of_bandwidth,
     .help = "Bytes read and bytes written, over the time"},
    {.name = "time", .unit = "s", .better = BETTER_LOWER, .help = "Of one pass over the arrays"},
};

const WorkloadSpec memory_spec = {
    .name = "memory",
    .help = "Streams through arrays in the memory of the GPU or the host",
    .devices = ON_BOTH,
    .parameters = parameters,
    .parameter_count = COUNT_OF(parameters),
    .metrics = metrics,
    .metric_count = COUNT_OF(metrics),
    .check = check,
};
