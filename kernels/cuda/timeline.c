#include "kernels/cuda/timeline.h"

#include "base/json.h"
#include "kernels/cuda/recorder.h"
#include "model/trace.h"

#include <math.h>
#include <stdlib.h>

typedef struct {
    Arena arena; /* its own, because a thread of CUPTI may fill the list */
    GpuOperation *items;
    size_t count;
    Error obstacle; /* why they make no timeline, or empty */
} OperationList;

static void keep(void *state, GpuOperation operation) {
    OperationList *list = state;
    if (list->count <= TRACE_MAX_SPANS) {
        *ARENA_PUSH(&list->arena, list->items, list->count) = operation;
    } else {
        error_set(&list->obstacle, "a pass has more than %d kernels and copies", TRACE_MAX_SPANS);
    }
}

/* An empty kernel comes first, to tell which number CUPTI gives the default stream. */
static bool record(RecordedWork work, OperationList *list, Error *error) {
    if (!cupti_timer_start(NULL, &list->obstacle)) {
        return true;
    }
    bool ok = work.run(work.state, true, error);
    Recording unused;
    if (!cupti_timer_stop(&unused, &list->obstacle) || !ok || !cupti_timer_start(NULL, &list->obstacle)) {
        return ok;
    }
    cupti_timer_watch(keep, list);
    ok = CUDA(launch_empty(NULL), error) && CUDA(cudaDeviceSynchronize(), error) &&
         work.run(work.state, false, error);
    cupti_timer_stop(&unused, &list->obstacle);
    return ok;
}

static int by_order(const void *a, const void *b) {
    uint32_t first = ((const GpuOperation *)a)->order;
    uint32_t second = ((const GpuOperation *)b)->order;
    return (first > second) - (first < second);
}

/* Streams are numbered by their first use. */
typedef struct {
    uint32_t *ids;
    size_t count;
} StreamNumbers;

static size_t number_of(Arena *arena, StreamNumbers *numbers, uint32_t id) {
    for (size_t i = 0; i < numbers->count; i++) {
        if (numbers->ids[i] == id) {
            return i;
        }
    }
    *ARENA_PUSH(arena, numbers->ids, numbers->count) = id;
    return numbers->count - 1;
}

/* Kernels that were issued to one stream in a row make one span. */
static Timeline join_spans(Arena *arena, OperationList *list) {
    qsort(list->items, list->count, sizeof *list->items, by_order);
    StreamNumbers numbers = {0};
    number_of(arena, &numbers, list->items[0].stream);
    uint64_t origin_ns = UINT64_MAX;
    for (size_t i = 1; i < list->count; i++) {
        origin_ns = list->items[i].start_ns < origin_ns ? list->items[i].start_ns : origin_ns;
    }
    Timeline timeline = {0};
    Span *last = NULL;
    for (const GpuOperation *operation = list->items + 1; operation < list->items + list->count;
         operation++) {
        size_t stream = number_of(arena, &numbers, operation->stream);
        double start_s = (double)(operation->start_ns - origin_ns) / 1e9;
        double end_s = (double)(operation->end_ns - origin_ns) / 1e9;
        if (!last || last->stream != stream || last->kind != SPAN_COMPUTE ||
            operation->kind != SPAN_COMPUTE) {
            last = ARENA_PUSH(arena, timeline.spans, timeline.count);
            *last = (Span){.stream = stream, .kind = operation->kind, .start_s = start_s};
        }
        last->end_s = fmax(last->end_s, end_s);
        last->busy_s += end_s - start_s;
    }
    return timeline;
}

bool timeline_record(Measurement *measurement, RecordedWork work, Error *error) {
    const char *obstacle = NULL;
    OperationList list = {0};
    bool was_open = cupti_timer_is_open();
    bool ok = recorder_open(measurement, &obstacle, error) && (obstacle || record(work, &list, error));
    if (!was_open) {
        cupti_timer_close();
    }
    if (!obstacle && list.obstacle.message[0]) {
        obstacle = list.obstacle.message;
    } else if (!obstacle && list.count < 2) {
        obstacle = "CUPTI has no record of the work";
    }
    if (ok && obstacle) {
        json_put_text(measurement->conditions, "no_timeline", obstacle);
    } else if (ok) {
        measurement->timeline = join_spans(measurement->arena, &list);
    }
    arena_clear(&list.arena);
    return ok;
}
