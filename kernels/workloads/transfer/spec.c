#include "kernels/workloads/transfer/spec.h"

#include "base/text.h"
#include "kernels/protocol/common.h"

static const char *const directions[] = {[DIRECTION_H2D] = "h2d",
                                         [DIRECTION_D2H] = "d2h",
                                         [DIRECTION_BIDIRECTIONAL] = "bidirectional",
                                         [DIRECTION_D2D] = "d2d",
                                         NULL};
static const char *const engine_names[] = {
    [BY_COPY] = "copy", [BY_KERNEL] = "kernel", [BY_BOTH] = "both", NULL};

static const Parameter parameters[] = {
    {.name = "direction",
     BIND_CHOICE(TransferSettings, direction, directions),
     .aspect = ASPECT_DIRECTION,
     .fallback = "h2d",
     .help = "Host to device, device to host, both at once, or within the device or to its peer"},
    {.name = "memory",
     BIND_MEMORY(TransferSettings, memory, memory_kind_names[MEMORY_PAGEABLE],
                 memory_kind_names[MEMORY_PINNED], memory_kind_names[MEMORY_WRITE_COMBINED],
                 memory_kind_names[MEMORY_REGISTERED], memory_kind_names[MEMORY_MANAGED],
                 memory_kind_names[MEMORY_STAGED]),
     .aspect = ASPECT_HOST_BUFFER,
     .fallback = "pinned",
     .help = "The kind of host memory; d2d uses none"},
    {.name = "size",
     BIND_BYTES(TransferSettings, size_bytes),
     .aspect = ASPECT_SIZE,
     .fallback = "32MiB",
     .minimum = 1,
     .maximum = MAX_BUFFER_BYTES,
     .help = "Bytes in one copy"},
    {.name = "streams",
     BIND_COUNT(TransferSettings, streams),
     .aspect = ASPECT_STREAMS,
     .fallback = "1",
     .minimum = 1,
     .maximum = 1024,
     .help = "Streams, each with a block of its own; bidirectional uses at least two"},
    {.name = "copies",
     BIND_COUNT(TransferSettings, copies),
     .fallback = "1",
     .minimum = 1,
     .maximum = 1000000,
     .help = "Copies by each stream in one repetition"},
    {.name = "engine",
     BIND_CHOICE(TransferSettings, engine, engine_names),
     .fallback = "copy",
     .help = "What moves the bytes: cudaMemcpyAsync, a kernel's loads and stores, or both at once"},
    {.name = "kernel_share",
     BIND_COUNT(TransferSettings, kernel_percent),
     .maximum = 100,
     .if_absent = "50",
     .help = "With engine: both, the kernel's percentage of the bytes; 50 if absent"},
    {.name = "threads",
     BIND_COUNT(TransferSettings, threads),
     .choices = CHOICES("auto"),
     .minimum = 1,
     .maximum = 256,
     .help = "With memory: staged, bound threads; if absent or auto, one for each core, up to 16"},
    {.name = "piece",
     BIND_BYTES(TransferSettings, piece_bytes),
     .minimum = 4096,
     .maximum = INT64_C(1) << 30,
     .if_absent = "1MiB",
     .help = "With memory: staged, bytes in one pinned slot; 1MiB if absent"},
    {.name = "devices",
     BIND_DEVICES(TransferSettings, devices),
     .choices = CHOICES("all"),
     .help = "GPUs that copy at once, in place of device: a list such as \"0,2-3\", or all"},
    {.name = "peer",
     BIND_DEVICE(TransferSettings, peer),
     .choices = CHOICES("next", "all"),
     .help = "With d2d, the GPU that receives: an index, a UUID, next for the one after device, or all"},
    {.name = "peer_access",
     BIND_FLAG(TransferSettings, peer_access),
     .if_absent = "true",
     .help = "With peer, whether the copy goes directly or through the host; true if absent"},
    KERNEL_TIMER_PARAMETER("device"),
};

static size_t kernel_bytes(const TransferSettings *transfer) {
    /* The copy engine's part starts on a page. */
    const size_t page_bytes = 4096;
    size_t percent = transfer->engine == BY_BOTH     ? transfer->kernel_percent
                     : transfer->engine == BY_KERNEL ? 100
                                                     : 0;
    return percent == 100 ? transfer->size_bytes
                          : transfer->size_bytes * percent / 100 / page_bytes * page_bytes;
}

static void resolve(CellSettings *cell) {
    TransferSettings *transfer = (TransferSettings *)cell;
    if (transfer->direction == DIRECTION_D2D) {
        transfer->memory = MEMORY_DEVICE;
    }
    if (transfer->direction == DIRECTION_BIDIRECTIONAL && transfer->streams < 2) {
        transfer->streams = 2;
    }
    transfer->kernel_bytes = kernel_bytes(transfer);
    transfer->on_devices = transfer->devices != NULL;
    transfer->to_peer = transfer->peer != NULL;
    transfer->staged = transfer->memory == MEMORY_STAGED;
    transfer->peer_access &= transfer->to_peer;
}

static bool check(const CellSettings *cell, Error *error) {
    const TransferSettings *transfer = transfer_settings(cell);
    bool uses_kernel = transfer->engine != BY_COPY;
    bool pageable = transfer->memory == MEMORY_PAGEABLE;
    bool managed = transfer->memory == MEMORY_MANAGED;
    const struct {
        bool holds;
        const char *cause;
    } refusals[] = {
        {uses_kernel && pageable, "a kernel cannot reach pageable memory; use another kind, or leave the "
                                  "combination out with `exclude: [{engine: kernel, memory: pageable}]`"},
        {managed && transfer->copies > 1,
         "managed memory may move to the GPU in its first copy, so later copies would not "
         "cross the link; use `copies: 1`"},
        {managed && transfer->engine == BY_BOTH,
         "managed memory moves by itself, so two engines cannot share it; use another kind"},
        {transfer->staged && (uses_kernel || transfer->streams > 1),
         "staged memory goes one way, by the copy engine, on streams of its own; use h2d or d2h, and vary "
         "`threads`"},
        {transfer->on_devices && (pageable || managed || transfer->staged),
         "copies on several GPUs run at once only from page-locked memory; use pinned, write_combined or "
         "registered"},
        {transfer->on_devices && (transfer->to_peer || !text_equal(cell->device, "0")),
         "`devices` names all GPUs of the cell; leave out `device` and `peer`"},
        {transfer->to_peer && transfer->direction != DIRECTION_D2D,
         "a copy to a peer needs `direction: d2d`"},
        {transfer->to_peer && text_equal(transfer->peer, cell->device) && !text_equal(transfer->peer, "all"),
         "a GPU is not its own peer; name another, or use `peer: next`"},
        {!transfer->to_peer && cell_spelling(cell, &transfer->peer_access),
         "`peer_access` needs a second GPU; add `peer: next`"},
        {transfer->to_peer && !transfer->peer_access && uses_kernel,
         "a kernel reaches another GPU only with peer access; use `engine: copy`"},
        {cell_has_kernel_timer(cell) && (pageable || managed || transfer->staged),
         "`timer: kernel` would miss the host's part of a pageable, managed or staged copy; use `timer: "
         "device`"},
        {cell_has_kernel_timer(cell) &&
             (transfer->on_devices || transfer->to_peer || transfer->direction == DIRECTION_BIDIRECTIONAL),
         "`timer: kernel` times one direction on one GPU; use `timer: device`"},
    };
    for (size_t i = 0; i < COUNT_OF(refusals); i++) {
        if (refusals[i].holds) {
            return FAIL(error, "%s", refusals[i].cause);
        }
    }
    return true;
}

static bool ignores(const CellSettings *cell, const void *member) {
    const TransferSettings *transfer = transfer_settings(cell);
    return (member == &transfer->memory && transfer->direction == DIRECTION_D2D) ||
           (member == &transfer->kernel_percent && transfer->engine != BY_BOTH) ||
           ((member == &transfer->threads || member == &transfer->piece_bytes) && !transfer->staged);
}

static bool is_on_devices(const CellSettings *cell) {
    return transfer_settings(cell)->on_devices;
}

static bool has_two_ways(const CellSettings *cell) {
    return transfer_settings(cell)->direction == DIRECTION_BIDIRECTIONAL && !is_on_devices(cell);
}

static Limit limit_of_gpu(Arena *arena, const TransferSettings *transfer, const Hardware *hardware,
                          size_t index) {
    const Hardware own = {.host = hardware->host, .gpu = hardware->gpus[index]};
    if (transfer->direction == DIRECTION_D2D && !transfer->to_peer) {
        return limit_of_memory(arena, &own, 2 * (double)transfer->size_bytes * (double)transfer->streams);
    }
    bool both_ways = transfer->direction == DIRECTION_BIDIRECTIONAL;
    Limit limit = limit_of_link(arena, &own, both_ways ? 2 : 1);
    double engines = own.gpu->copy_engines;
    if (both_ways && engines >= 0) {
        limit.note =
            arena_printf(arena, "%s; %.0f copy engine%s", limit.note, engines, text_plural((size_t)engines));
    }
    return limit;
}

static Limit limit_to_peer(Arena *arena, const TransferSettings *transfer, const Hardware *hardware) {
    if (transfer->peer_access) {
        return (Limit){.kind = "link",
                       .note = "the way between the two GPUs may be NVLink, and its limit is unknown"};
    }
    Limit out = limit_of_gpu(arena, transfer, hardware, 0);
    Limit in = limit_of_gpu(arena, transfer, hardware, 1);
    return in.value < out.value ? in : out;
}

static Limit limit_of_all(Arena *arena, const CellSettings *cell, const Hardware *hardware) {
    const TransferSettings *transfer = transfer_settings(cell);
    if (transfer->to_peer) {
        return limit_to_peer(arena, transfer, hardware);
    }
    size_t count = hardware->gpu_count;
    Limit sum = limit_of_gpu(arena, transfer, hardware, 0);
    for (size_t i = 1; sum.value > 0 && i < count; i++) {
        Limit own = limit_of_gpu(arena, transfer, hardware, i);
        own.value = own.value > 0 ? own.value + sum.value : 0;
        sum = own;
    }
    if (sum.value > 0 && count > 1) {
        sum.note = arena_printf(arena,
                                transfer->direction == DIRECTION_D2D
                                    ? "the peaks of %zu GPUs' memories together"
                                    : "the links of %zu GPUs together; a switch that they share carries less",
                                count);
    }
    return sum;
}

static Limit limit_of_one_way(Arena *arena, const CellSettings *cell, const Hardware *hardware) {
    (void)cell;
    return limit_of_link(arena, hardware, 1);
}

static const Metric metrics[] = {
    {.name = "bandwidth",
     .unit = "B/s",
     .better = BETTER_HIGHER,
     .traits = {.role = ROLE_BANDWIDTH},
     .limit = limit_of_all,
     .help = "All bytes over the whole time; within one GPU, d2d counts the read and the write"},
    {.name = "bandwidth_h2d",
     .unit = "B/s",
     .better = BETTER_HIGHER,
     .applies = has_two_ways,
     .limit = limit_of_one_way,
     .help = "With bidirectional: the inward bytes over the time to their end"},
    {.name = "bandwidth_d2h",
     .unit = "B/s",
     .better = BETTER_HIGHER,
     .applies = has_two_ways,
     .limit = limit_of_one_way,
     .help = "With bidirectional: the outward bytes over the time to their end"},
    {.name = "bandwidth_slowest",
     .unit = "B/s",
     .better = BETTER_HIGHER,
     .applies = is_on_devices,
     .help = "With devices: the slowest GPU's bytes over its own time"},
    {.name = "bandwidth_fastest",
     .unit = "B/s",
     .better = BETTER_HIGHER,
     .applies = is_on_devices,
     .help = "With devices: the fastest GPU's bytes over its own time"},
    {.name = "time",
     .unit = "s",
     .better = BETTER_LOWER,
     .traits = {.role = ROLE_TOTAL_TIME, .shown = SHOWN_NEVER},
     .help = "From the start to the end of the last copy"},
    EVENT_TIME_METRIC,
};

static Traits traits(const CellSettings *cell) {
    static const Flow flows[] = {[DIRECTION_H2D] = FLOW_TO_GPU,
                                 [DIRECTION_D2H] = FLOW_FROM_GPU,
                                 [DIRECTION_BIDIRECTIONAL] = FLOW_BOTH_WAYS};
    const TransferSettings *transfer = transfer_settings(cell);
    Traits traits = {.best_case = transfer->engine != BY_KERNEL, .size_bytes = transfer->size_bytes};
    if (transfer->direction == DIRECTION_D2D) {
        traits.resource = transfer->to_peer ? RESOURCE_PEER_LINK : RESOURCE_DEVICE_MEMORY;
        traits.direction = transfer->to_peer ? FLOW_FROM_GPU : FLOW_NONE;
        traits.through_host = transfer->to_peer && !transfer->peer_access;
        return traits;
    }
    traits.resource = RESOURCE_HOST_LINK;
    traits.direction = flows[transfer->direction];
    traits.host_buffer = host_buffer_of(transfer->memory);
    traits.best_case &=
        transfer->memory != MEMORY_PAGEABLE && transfer->memory != MEMORY_MANAGED && !transfer->staged;
    return traits;
}

/* A copy engine moves page-locked memory past the CPU, and draws little power. The host's clock would also
 * see the GPU switch between two workers. Peer access holds for a whole process. */
static WorkerNeeds needs(const CellSettings *cell) {
    const TransferSettings *transfer = transfer_settings(cell);
    bool is_locked = transfer->memory == MEMORY_PINNED || transfer->memory == MEMORY_WRITE_COMBINED ||
                     transfer->memory == MEMORY_REGISTERED;
    bool is_harmless = is_locked && !transfer->staged && transfer->engine == BY_COPY &&
                       !transfer->on_devices && cell->timer != TIMER_WALL;
    return (WorkerNeeds){.turns = transfer->peer_access ? GROUND_SHARED_STATE
                                  : is_harmless         ? GROUND_HARMLESS
                                                        : GROUND_CARRY_OVER};
}

const WorkloadSpec transfer_spec = {
    .name = "transfer",
    .help = "Copies between host and GPU, within a GPU, or between two",
    .devices = IMPLEMENTED_ON(ON_GPU),
    .settings_bytes = SETTINGS_BYTES(TransferSettings),
    .parameters = parameters,
    .parameter_count = COUNT_OF(parameters),
    .metrics = metrics,
    .metric_count = COUNT_OF(metrics),
    .resolve = resolve,
    .ignores = ignores,
    .traits = traits,
    .needs = needs,
    .check = check,
};
