#include "kernels/workloads/overlap/spec.h"

#include "kernels/protocol/common.h"

static const char *const orders[] = {[ORDER_DEPTH] = "depth", [ORDER_BREADTH] = "breadth", NULL};

static const Parameter parameters[] = {
    {.name = "streams",
     BIND_COUNT(OverlapSettings, streams),
     .aspect = ASPECT_STREAMS,
     .fallback = "2",
     .minimum = 1,
     .maximum = 64,
     .help = "Streams that take the chunks in turn"},
    {.name = "size",
     BIND_BYTES(OverlapSettings, size_bytes),
     .aspect = ASPECT_SIZE,
     .fallback = "32MiB",
     .minimum = ROW_BYTES,
     .maximum = INT64_C(4) << 30,
     .help = "Bytes in a chunk: a multiple of 32KiB, which is one row of 4096 complex points"},
    {.name = "chunks",
     BIND_COUNT(OverlapSettings, chunks),
     .fallback = "32",
     .minimum = 2,
     .maximum = 4096,
     .help = "Chunks in one repetition"},
    {.name = "ffts",
     BIND_COUNT(OverlapSettings, ffts),
     .fallback = "20",
     .minimum = 1,
     .maximum = 10000,
     .help = "How often each chunk is transformed"},
    {.name = "memory",
     BIND_MEMORY(OverlapSettings, memory, memory_kind_names[MEMORY_PAGEABLE],
                 memory_kind_names[MEMORY_PINNED], memory_kind_names[MEMORY_WRITE_COMBINED],
                 memory_kind_names[MEMORY_REGISTERED]),
     .aspect = ASPECT_HOST_BUFFER,
     .fallback = "pinned",
     .help = "The kind of host memory"},
    {.name = "order",
     BIND_CHOICE(OverlapSettings, order, orders),
     .fallback = "depth",
     .help = "Issue all steps of a chunk before the next chunk, or one step on all streams before the next"},
    {.name = "download",
     BIND_FLAG(OverlapSettings, download),
     .fallback = "false",
     .help = "Copy each result back to the host"},
    {.name = "default_stream",
     BIND_FLAG(OverlapSettings, default_stream),
     .aspect = ASPECT_DEFAULT_STREAM,
     .fallback = "false",
     .help = "Leave the FFTs on the legacy default stream, as without cufftSetStream"},
    TIMER_PARAMETER,
};

static bool check(const CellSettings *cell, Error *error) {
    const OverlapSettings *overlap = overlap_settings(cell);
    if (overlap->size_bytes % ROW_BYTES != 0) {
        return FAIL(error, "a chunk of %s is no whole number of rows of 32KiB; use `size: %zuKiB`",
                    cell_spelling(cell, &overlap->size_bytes),
                    (overlap->size_bytes / ROW_BYTES + 1) * ROW_BYTES / 1024);
    }
    if (overlap->streams > overlap->chunks) {
        return FAIL(error,
                    "%zu chunks would leave some of %zu streams idle; use more chunks or fewer streams",
                    overlap->chunks, overlap->streams);
    }
    return true;
}

static const Metric metrics[] = {
    {.name = "time",
     .unit = "s",
     .better = BETTER_LOWER,
     .traits = {.role = ROLE_TOTAL_TIME, .shown = SHOWN_NEVER},
     .help = "Copies and FFTs together"},
    {.name = "copy_time",
     .unit = "s",
     .better = BETTER_LOWER,
     .traits = {.role = ROLE_COPIES_ALONE},
     .help = "The same copies without the FFTs"},
    {.name = "compute_time",
     .unit = "s",
     .better = BETTER_LOWER,
     .traits = {.role = ROLE_KERNELS_ALONE},
     .help = "The same FFTs without the copies"},
    {.name = "ideal_time",
     .unit = "s",
     .better = BETTER_LOWER,
     .traits = {.role = ROLE_IDEAL_TIME},
     .help = "The longer of the two: full overlap"},
    {.name = "serial_time",
     .unit = "s",
     .better = BETTER_LOWER,
     .traits = {.role = ROLE_SERIAL_TIME},
     .help = "The sum of the two: no overlap"},
    {.name = "overlap",
     .unit = "",
     .better = BETTER_HIGHER,
     .traits = {.role = ROLE_OVERLAP},
     .help = "The share of the possible overlap reached: 0 at the serial time, 1 at the ideal"},
    {.name = "slowdown",
     .unit = "",
     .better = BETTER_LOWER,
     .traits = {.role = ROLE_SLOWDOWN},
     .help = "The time of FFTs while copies run, over their time alone"},
    {.name = "time_over_ideal", .unit = "", .better = BETTER_LOWER, .help = "The time over the ideal time"},
    {.name = "throughput",
     .unit = "B/s",
     .better = BETTER_HIGHER,
     .help = "The bytes of all chunks over the time"},
};

static Traits traits(const CellSettings *cell) {
    const OverlapSettings *overlap = overlap_settings(cell);
    return (Traits){.resource = RESOURCE_COMPUTE,
                    .direction = overlap->download ? FLOW_BOTH_WAYS : FLOW_TO_GPU,
                    .host_buffer = host_buffer_of(overlap->memory),
                    .size_bytes = overlap->size_bytes,
                    .streams = overlap->streams,
                    .chunks = overlap->chunks,
                    .default_stream = overlap->default_stream};
}

const WorkloadSpec overlap_spec = {
    .name = "overlap",
    .help = "Uploads chunks while cuFFT transforms earlier ones",
    .devices = IMPLEMENTED_ON(ON_GPU),
    .settings_bytes = SETTINGS_BYTES(OverlapSettings),
    .parameters = parameters,
    .parameter_count = COUNT_OF(parameters),
    .metrics = metrics,
    .metric_count = COUNT_OF(metrics),
    .traits = traits,
    .check = check,
};
