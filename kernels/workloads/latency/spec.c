#include "kernels/workloads/latency/spec.h"

#include "kernels/protocol/common.h"

static const char *const operations[] = {[LATENCY_H2D] = "h2d",
                                         [LATENCY_D2H] = "d2h",
                                         [LATENCY_LAUNCH] = "launch",
                                         [LATENCY_HOST_CHASE] = "host_chase",
                                         [LATENCY_L1_CHASE] = "l1_chase",
                                         [LATENCY_L2_CHASE] = "l2_chase",
                                         [LATENCY_MEMORY_CHASE] = "memory_chase",
                                         NULL};
static const size_t automatic_bytes[] = {[LATENCY_H2D] = 8,
                                         [LATENCY_D2H] = 8,
                                         [LATENCY_LAUNCH] = 0,
                                         [LATENCY_HOST_CHASE] = 2 << 20,
                                         [LATENCY_L1_CHASE] = 16 << 10,
                                         [LATENCY_L2_CHASE] = 512 << 10,
                                         [LATENCY_MEMORY_CHASE] = 16 << 20};

static const Parameter parameters[] = {
    {.name = "operation",
     BIND_CHOICE(LatencySettings, operation, operations),
     .aspect = ASPECT_ACTIVITY,
     .fallback = "h2d",
     .help = "A copy in or out, an empty kernel, or a load from host memory, L1, L2 or device memory"},
    {.name = "size",
     BIND_BYTES(LatencySettings, size_bytes),
     .aspect = ASPECT_SIZE,
     .fallback = "auto",
     .choices = CHOICES("auto"),
     .minimum = 1,
     .maximum = INT64_C(1) << 36,
     .help = "Bytes in the copy (auto is 8B) or under the chase (auto suits the level); a launch has none"},
    {.name = "memory",
     BIND_MEMORY(LatencySettings, memory, memory_kind_names[MEMORY_PAGEABLE],
                 memory_kind_names[MEMORY_PINNED], memory_kind_names[MEMORY_REGISTERED]),
     .fallback = "pinned",
     .help = "The kind of host memory; a launch uses none"},
    {.name = "launches",
     BIND_COUNT(LatencySettings, launches),
     .minimum = 1,
     .maximum = 100000,
     .if_absent = "1",
     .help = "With launch, how many follow each other without a wait; 1 if absent"},
    {.name = "graph",
     BIND_FLAG(LatencySettings, graph),
     .if_absent = "false",
     .help = "With launch, whether the launches are the nodes of one graph; false if absent"},
    KERNEL_TIMER_PARAMETER("device"),
};

static void resolve(CellSettings *cell) {
    LatencySettings *latency = (LatencySettings *)cell;
    if (latency->size_bytes == QUANTITY_AUTO || latency->operation == LATENCY_LAUNCH) {
        latency->size_bytes = automatic_bytes[latency->operation];
    }
    if (latency->operation != LATENCY_LAUNCH) {
        latency->launches = 1;
        latency->graph = false;
    }
    if (latency_stays_on_device(cell)) {
        cell->timer = TIMER_DEVICE; /* the kernel reads the clocks itself */
        cell->cache = latency->operation == LATENCY_MEMORY_CHASE ? CACHE_COLD : CACHE_WARM;
    }
}

static bool check_device_chase(const LatencySettings *latency, Error *error) {
    if (latency->cell.energy) {
        return FAIL(error, "a repetition of %s is more than its timed loads; turn energy off",
                    operations[latency->operation]);
    }
    size_t least = latency->operation == LATENCY_MEMORY_CHASE ? MEMORY_CHASE_HOPS : 2;
    return latency->size_bytes / CHASE_NODE_BYTES >= least ||
           FAIL(error, "%s needs %zu nodes; use a size of at least %zuB", operations[latency->operation],
                least, least * CHASE_NODE_BYTES);
}

static bool check(const CellSettings *cell, Error *error) {
    const LatencySettings *latency = latency_settings(cell);
    bool copies = latency->operation == LATENCY_H2D || latency->operation == LATENCY_D2H;
    if (cell_has_kernel_timer(cell) && copies && latency->memory == MEMORY_PAGEABLE) {
        return FAIL(error,
                    "`timer: kernel` would miss the host's part of a pageable copy; use `timer: device`");
    }
    if (latency_stays_on_device(cell)) {
        return check_device_chase(latency, error);
    }
    if (latency->operation != LATENCY_HOST_CHASE) {
        return true;
    }
    if (latency->memory == MEMORY_PAGEABLE) {
        return FAIL(error,
                    "a kernel cannot reach pageable memory; use another kind, or leave the combination "
                    "out with `exclude: [{operation: host_chase, memory: pageable}]`");
    }
    return latency->size_bytes / CHASE_NODE_BYTES >= 2 ||
           FAIL(error, "a chase needs two nodes; use a size of at least %dB", 2 * CHASE_NODE_BYTES);
}

static bool ignores(const CellSettings *cell, const void *member) {
    const LatencySettings *latency = latency_settings(cell);
    if (latency_stays_on_device(cell) && (member == &latency->memory || member == &cell->timer)) {
        return true;
    }
    return latency->operation == LATENCY_LAUNCH ? member == &latency->size_bytes || member == &latency->memory
                                                : member == &latency->launches || member == &latency->graph;
}

static Traits traits(const CellSettings *cell) {
    static const char *const activities[] = {[LATENCY_H2D] = "a copy to the GPU",
                                             [LATENCY_D2H] = "a copy to the host",
                                             [LATENCY_LAUNCH] = "an empty kernel",
                                             [LATENCY_HOST_CHASE] = "a load from host memory",
                                             [LATENCY_L1_CHASE] = "a load from L1",
                                             [LATENCY_L2_CHASE] = "a load from L2",
                                             [LATENCY_MEMORY_CHASE] = "a load from GPU memory"};
    return (Traits){.activity = activities[latency_settings(cell)->operation]};
}

static const Metric metrics[] = {
    {.name = "latency",
     .unit = "s",
     .better = BETTER_LOWER,
     .traits = {.role = ROLE_LATENCY},
     .help = "Of one copy, one launch, or one load of the chase"},
    {.name = "cycles",
     .unit = "cycles",
     .better = BETTER_LOWER,
     .applies = latency_stays_on_device,
     .help = "Of the multiprocessor's clock, for one load from L1, L2 or device memory"},
    EVENT_TIME_METRIC,
};

const WorkloadSpec latency_spec = {
    .name = "latency",
    .help = "The time of the smallest things: a copy, a launch, a load from each level of memory",
    .devices = IMPLEMENTED_ON(ON_GPU),
    .settings_bytes = SETTINGS_BYTES(LatencySettings),
    .parameters = parameters,
    .parameter_count = COUNT_OF(parameters),
    .metrics = metrics,
    .metric_count = COUNT_OF(metrics),
    .resolve = resolve,
    .ignores = ignores,
    .check = check,
    .traits = traits,
};
