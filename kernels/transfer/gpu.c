#include "kernels/gpu/buffer.h"
#include "kernels/gpu/timer.h"
#include "kernels/transfer/launchers.h"
#include "kernels/transfer/spec.h"

#include <math.h>

/* What one stream copies. */
typedef struct {
    enum cudaMemcpyKind way;
    Pattern pattern;
    Buffer source;
    Buffer destination;
} Lane;

typedef struct {
    TransferSettings settings;
    MemoryKind host_kind; /* MEMORY_DEVICE for d2d */
    unsigned max_blocks;
    Lane *lanes;
    Timer timer;
} Transfer;

static enum cudaMemcpyKind way_of(Direction direction, size_t stream) {
    if (direction == DIRECTION_D2D) {
        return cudaMemcpyDeviceToDevice;
    }
    bool inward = direction == DIRECTION_BIDIRECTIONAL ? stream % 2 == 0 : direction == DIRECTION_H2D;
    return inward ? cudaMemcpyHostToDevice : cudaMemcpyDeviceToHost;
}

static bool enqueue_copy(const Transfer *transfer, const Lane *lane, cudaStream_t stream, Error *error) {
    size_t bytes = transfer->settings.size_bytes;
    if (transfer->settings.by_kernel) {
        return CUDA(launch_copy(lane->destination.kernel_address, lane->source.kernel_address, bytes,
                                transfer->max_blocks, stream),
                    error);
    }
    enum cudaMemcpyKind way = transfer->host_kind == MEMORY_MANAGED ? cudaMemcpyDefault : lane->way;
    return CUDA(cudaMemcpyAsync(lane->destination.address, lane->source.address, bytes, way, stream), error);
}

static bool enqueue(void *state, const cudaStream_t *streams, Error *error) {
    const Transfer *transfer = state;
    for (size_t copy = 0; copy < transfer->settings.copies; copy++) {
        for (size_t i = 0; i < transfer->settings.streams; i++) {
            if (!enqueue_copy(transfer, &transfer->lanes[i], streams[i], error)) {
                return false;
            }
        }
    }
    /* Writing may have drawn a managed destination to the GPU. The copy is done when it is on the host. */
    for (size_t i = 0; i < transfer->settings.streams; i++) {
        if (!buffer_bring_home(&transfer->lanes[i].destination, streams[i], error)) {
            return false;
        }
    }
    return true;
}

static bool create_lane(Transfer *transfer, Measurement *measurement, size_t stream, Error *error) {
    Lane *lane = &transfer->lanes[stream];
    lane->way = way_of(transfer->settings.direction, stream);
    lane->pattern = pattern_of(measurement->job->seed, stream);
    bool inward = lane->way == cudaMemcpyHostToDevice;
    MemoryKind from = inward ? transfer->host_kind : MEMORY_DEVICE;
    MemoryKind to = inward ? MEMORY_DEVICE : transfer->host_kind;
    size_t bytes = transfer->settings.size_bytes;
    return buffer_create(&lane->source, measurement, from, bytes, lane->pattern, error) &&
           buffer_create(&lane->destination, measurement, to, bytes, pattern_poison(lane->pattern), error);
}

static bool set_up(void *state, Measurement *measurement, Error *error) {
    Transfer *transfer = state;
    transfer->settings = transfer_settings(&measurement->job->settings);
    const TransferSettings *settings = &transfer->settings;
    bool within_device = settings->direction == DIRECTION_D2D;
    transfer->host_kind = within_device ? MEMORY_DEVICE : memory_kind_named(settings->memory);
    /* One block on each multiprocessor fills the link, and leaves room for the other direction. */
    transfer->max_blocks = within_device ? INT32_MAX : (unsigned)measurement->gpu->multiprocessors;
    transfer->lanes = ARENA_NEW(measurement->arena, Lane, settings->streams);

    size_t side_bytes = settings->streams * settings->size_bytes;
    if (!buffers_check_room(measurement, transfer->host_kind, side_bytes, side_bytes, error)) {
        return false;
    }
    for (size_t i = 0; i < settings->streams; i++) {
        if (!create_lane(transfer, measurement, i, error)) {
            return false;
        }
    }
    TimedWork work = {
        .enqueue = enqueue,
        .state = transfer,
        .stream_count = settings->streams,
        .operation_count = settings->streams * settings->copies,
        .may_block = memory_kind_may_block(transfer->host_kind),
    };
    return timer_open(&transfer->timer, measurement, work, error);
}

/* A managed source that the last repetition drew to the GPU would not cross the link again. */
static bool bring_sources_home(const Transfer *transfer, Gpu *gpu, Error *error) {
    if (transfer->host_kind != MEMORY_MANAGED) {
        return true;
    }
    for (size_t i = 0; i < transfer->settings.streams; i++) {
        if (!buffer_bring_home(&transfer->lanes[i].source, NULL, error)) {
            return false;
        }
    }
    return gpu_settle(gpu, error);
}

static double bytes_of_stream(const Transfer *transfer) {
    return (double)transfer->settings.size_bytes * (double)transfer->settings.copies;
}

static double bandwidth_one_way(const Transfer *transfer, enum cudaMemcpyKind way) {
    double bytes = 0;
    double end_s = 0;
    for (size_t i = 0; i < transfer->settings.streams; i++) {
        if (transfer->lanes[i].way == way) {
            bytes += bytes_of_stream(transfer);
            end_s = fmax(end_s, transfer->timer.ends_s[i]);
        }
    }
    return bytes / end_s;
}

static bool run(void *state, Measurement *measurement, Error *error) {
    Transfer *transfer = state;
    if (!bring_sources_home(transfer, measurement->gpu, error) || !timer_run(&transfer->timer, error)) {
        return false;
    }
    Direction direction = transfer->settings.direction;
    double bytes =
        bytes_of_stream(transfer) * (double)transfer->settings.streams * (direction == DIRECTION_D2D ? 2 : 1);
    measurement_report(measurement, "bandwidth", bytes / transfer->timer.elapsed_s);
    measurement_report(measurement, "time", transfer->timer.elapsed_s);
    if (direction == DIRECTION_BIDIRECTIONAL) {
        measurement_report(measurement, "bandwidth_h2d", bandwidth_one_way(transfer, cudaMemcpyHostToDevice));
        measurement_report(measurement, "bandwidth_d2h", bandwidth_one_way(transfer, cudaMemcpyDeviceToHost));
    }
    return true;
}

static bool verify(void *state, Measurement *measurement, Error *error) {
    const Transfer *transfer = state;
    for (size_t i = 0; i < transfer->settings.streams; i++) {
        const Lane *lane = &transfer->lanes[i];
        if (!buffer_verify(&lane->destination, measurement->gpu, lane->pattern, error)) {
            return false;
        }
    }
    return true;
}

static bool tear_down(void *state, Measurement *measurement, Error *error) {
    Transfer *transfer = state;
    /* After a failure, copies may still be under way. */
    bool settled = gpu_settle(measurement->gpu, error);
    timer_close(&transfer->timer);
    for (size_t i = 0; i < transfer->settings.streams; i++) {
        buffer_destroy(&transfer->lanes[i].source);
        buffer_destroy(&transfer->lanes[i].destination);
    }
    return settled;
}

const Operations transfer_on_gpu = {sizeof(Transfer), set_up, run, verify, tear_down};
