#include "kernels/transfer/spec.h"

#include "base/text.h"
#include "kernels/spec/common.h"

/* In the order of Direction. */
static const char *const directions[] = {"h2d", "d2h", "bidirectional", "d2d", NULL};

static const Parameter parameters[] = {
    {.name = "direction",
     .type = PARAMETER_CHOICE,
     .fallback = "h2d",
     .choices = directions,
     .help = "Host to device, device to host, both at once, or within the device"},
    {.name = "memory",
     .type = PARAMETER_CHOICE,
     .fallback = "pinned",
     .choices = CHOICES("pageable", "pinned", "write_combined", "registered", "managed"),
     .help = "The kind of host memory; d2d uses none"},
    {.name = "size",
     .type = PARAMETER_BYTES,
     .fallback = "32MiB",
     .minimum = 1,
     .maximum = MAX_BUFFER_BYTES,
     .help = "Bytes in one copy"},
    {.name = "streams",
     .type = PARAMETER_COUNT,
     .fallback = "1",
     .minimum = 1,
     .maximum = 1024,
     .help = "Streams, each with a block of its own; bidirectional uses at least two"},
    {.name = "copies",
     .type = PARAMETER_COUNT,
     .fallback = "1",
     .minimum = 1,
     .maximum = 1000000,
     .help = "Copies by each stream in one repetition"},
    {.name = "engine",
     .type = PARAMETER_CHOICE,
     .fallback = "copy",
     .choices = CHOICES("copy", "kernel"),
     .help = "What moves the bytes: cudaMemcpyAsync, or a kernel's loads and stores"},
    TIMER_PARAMETER,
};

TransferSettings transfer_settings(const Settings *settings) {
    TransferSettings transfer = {
        .direction = (Direction)text_index(settings_text(settings, "direction"), directions),
        .memory = settings_text(settings, "memory"),
        .by_kernel = settings_is(settings, "engine", "kernel"),
        .size_bytes = (size_t)settings_integer(settings, "size"),
        .streams = (size_t)settings_integer(settings, "streams"),
        .copies = (size_t)settings_integer(settings, "copies"),
    };
    if (transfer.direction == DIRECTION_BIDIRECTIONAL && transfer.streams < 2) {
        transfer.streams = 2;
    }
    return transfer;
}

static bool check(const json_t *definition, const Settings *settings, Error *error) {
    (void)definition;
    TransferSettings transfer = transfer_settings(settings);
    if (transfer.direction == DIRECTION_D2D) {
        return true;
    }
    if (transfer.by_kernel && text_equal(transfer.memory, "pageable")) {
        return FAIL(error, "a kernel cannot reach pageable memory; use another kind, or leave the "
                           "combination out with `exclude: [{engine: kernel, memory: pageable}]`");
    }
    if (transfer.copies > 1 && text_equal(transfer.memory, "managed")) {
        return FAIL(error, "managed memory may move to the GPU in its first copy, so later copies would not "
                           "cross the link; use `copies: 1`");
    }
    return true;
}

static bool is_bidirectional(const Settings *settings) {
    return settings_is(settings, "direction", "bidirectional");
}

static Limit limit_of_all(Arena *arena, const Settings *settings, const Hardware *hardware) {
    TransferSettings transfer = transfer_settings(settings);
    if (transfer.direction == DIRECTION_D2D) {
        return limit_of_memory(arena, hardware, 2 * (double)transfer.size_bytes * (double)transfer.streams);
    }
    return limit_of_link(arena, hardware, is_bidirectional(settings) ? 2 : 1);
}

static Limit limit_of_one_way(Arena *arena, const Settings *settings, const Hardware *hardware) {
    (void)settings;
    return limit_of_link(arena, hardware, 1);
}

static const Metric metrics[] = {
    {.name = "bandwidth",
     .unit = "B/s",
     .better = BETTER_HIGHER,
     .limit = limit_of_all,
     .help = "All bytes over the whole time; d2d counts the read and the write"},
    {.name = "bandwidth_h2d",
     .unit = "B/s",
     .better = BETTER_HIGHER,
     .applies = is_bidirectional,
     .limit = limit_of_one_way,
     .help = "With bidirectional: the inward bytes over the time to their end"},
    {.name = "bandwidth_d2h",
     .unit = "B/s",
     .better = BETTER_HIGHER,
     .applies = is_bidirectional,
     .limit = limit_of_one_way,
     .help = "With bidirectional: the outward bytes over the time to their end"},
    {.name = "time",
     .unit = "s",
     .better = BETTER_LOWER,
     .help = "From the start to the end of the last copy"},
};

const WorkloadSpec transfer_spec = {
    .name = "transfer",
    .help = "Copies between host and GPU, or within the GPU",
    .devices = ON_GPU,
    .parameters = parameters,
    .parameter_count = COUNT_OF(parameters),
    .metrics = metrics,
    .metric_count = COUNT_OF(metrics),
    .check = check,
};
