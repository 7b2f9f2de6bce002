#include "kernels/cuda/cupti_timer.h"

#include "base/arena.h"
#include "kernels/cuda/cupti.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

/* CUPTI clears a buffer for each recording, so a small one is quick. It asks for more as it needs them. */
enum { BUFFER_BYTES = 32 << 10 };

/* CUPTI_ACTIVITY_KIND_KERNEL would run the kernels one by one, and adds 2 µs to each. */
static const CUpti_ActivityKind kinds[] = {CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL, CUPTI_ACTIVITY_KIND_MEMCPY,
                                           CUPTI_ACTIVITY_KIND_MEMCPY2, CUPTI_ACTIVITY_KIND_MEMSET};

typedef struct {
    uint64_t start_ns;
    uint64_t end_ns;
} Operation;

/* The records since the last start. */
typedef struct {
    const char *ignored;
    WatchOperation *watch; /* or NULL */
    void *watcher;
    uint64_t ignored_end_ns;
    Arena arena;
    Operation *operations; /* in the order of their records, which is not that of their times */
    size_t spoilt;         /* records without their times, and buffers that could not be read to the end */
    Recording recording;
} Records;

/* CUPTI's callbacks take no argument of ours, and may come from a thread of its own. */
static Cupti cupti;
static Records records;
static pthread_mutex_t records_lock = PTHREAD_MUTEX_INITIALIZER;

/* CUPTI converts the GPU's times to this clock. Its default, the time of day, can be stepped and slewed. */
static uint64_t steady_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC_RAW, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

static void add_operation(GpuOperation operation, uint32_t graph) {
    uint64_t start_ns = operation.start_ns;
    uint64_t end_ns = operation.end_ns;
    if (start_ns == CUPTI_TIMESTAMP_UNKNOWN || end_ns < start_ns) {
        records.spoilt++;
        return;
    }
    *ARENA_PUSH(&records.arena, records.operations, records.recording.operations) =
        (Operation){start_ns, end_ns};
    records.recording.has_graph |= graph != 0;
    if (records.watch) {
        records.watch(records.watcher, operation);
    }
}

/* The records differ in their layouts, and agree in these members. */
#define ADD_OPERATION(span_kind, record)                                                                     \
    add_operation((GpuOperation){.kind = (span_kind),                                                        \
                                 .stream = (record)->streamId,                                               \
                                 .order = (record)->correlationId,                                           \
                                 .start_ns = (record)->start,                                                \
                                 .end_ns = (record)->end},                                                   \
                  (record)->graphId)

static void add_record(const CUpti_Activity *record) {
    if (record->kind == CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL) {
        const CuptiKernelRecord *kernel = (const CuptiKernelRecord *)record;
        if (!records.ignored || !kernel->name || !strstr(kernel->name, records.ignored)) {
            ADD_OPERATION(SPAN_COMPUTE, kernel);
            records.recording.kernels++;
        } else if (kernel->end > records.ignored_end_ns) {
            records.ignored_end_ns = kernel->end;
        }
    } else if (record->kind == CUPTI_ACTIVITY_KIND_MEMCPY) {
        const CuptiCopyRecord *copy = (const CuptiCopyRecord *)record;
        ADD_OPERATION(copy->copyKind == CUPTI_ACTIVITY_MEMCPY_KIND_HTOD   ? SPAN_UPLOAD
                      : copy->copyKind == CUPTI_ACTIVITY_MEMCPY_KIND_DTOH ? SPAN_DOWNLOAD
                                                                          : SPAN_COMPUTE,
                      copy);
    } else if (record->kind == CUPTI_ACTIVITY_KIND_MEMCPY2) {
        const CuptiPeerCopyRecord *copy = (const CuptiPeerCopyRecord *)record;
        ADD_OPERATION(SPAN_COMPUTE, copy);
    } else if (record->kind == CUPTI_ACTIVITY_KIND_MEMSET) {
        const CuptiMemsetRecord *fill = (const CuptiMemsetRecord *)record;
        ADD_OPERATION(SPAN_COMPUTE, fill);
    }
}

/* Without a buffer, CUPTI counts the records as dropped. */
static void give_buffer(uint8_t **buffer, size_t *bytes, size_t *most_records) {
    *buffer = malloc(BUFFER_BYTES);
    *bytes = *buffer ? BUFFER_BYTES : 0;
    *most_records = 0;
}

static void take_buffer(CUcontext context, uint32_t stream, uint8_t *buffer, size_t bytes,
                        size_t valid_bytes) {
    (void)context;
    (void)stream;
    (void)bytes;
    pthread_mutex_lock(&records_lock);
    CUpti_Activity *record = NULL;
    CUptiResult status = valid_bytes > 0 ? CUPTI_SUCCESS : CUPTI_ERROR_MAX_LIMIT_REACHED;
    while (status == CUPTI_SUCCESS) {
        status = CUPTI_CALL(&cupti, cuptiActivityGetNextRecord, buffer, valid_bytes, &record);
        if (status == CUPTI_SUCCESS) {
            add_record(record);
        }
    }
    records.spoilt += status != CUPTI_ERROR_MAX_LIMIT_REACHED;
    pthread_mutex_unlock(&records_lock);
    free(buffer);
}

bool cupti_timer_open(int cuda_major, const char *file, Error *error) {
    if (cupti.claim) {
        return true;
    }
    bool ok = cupti_load(&cupti, cuda_major, file, error) && cupti_claim(&cupti, NULL, NULL, error) &&
              CUPTI(&cupti, error, cuptiActivityRegisterTimestampCallback, steady_ns) &&
              CUPTI(&cupti, error, cuptiActivityRegisterCallbacks, give_buffer, take_buffer);
    if (!ok) {
        cupti_release(&cupti);
    }
    return ok;
}

bool cupti_timer_is_open(void) {
    return cupti.claim != NULL;
}

void cupti_timer_close(void) {
    cupti_release(&cupti);
}

static Records exchange_records(Records next) {
    pthread_mutex_lock(&records_lock);
    Records last = records;
    records = next;
    pthread_mutex_unlock(&records_lock);
    return last;
}

/* Recording that went on would slow whatever is timed next, so a failure here closes the timer. */
static bool disable_kinds(size_t count, Error *error) {
    bool ok = true;
    for (size_t i = 0; i < count; i++) {
        ok = CUPTI(&cupti, error, cuptiActivityDisable, kinds[i]) && ok;
    }
    if (!ok) {
        cupti_timer_close();
    }
    return ok;
}

bool cupti_timer_start(const char *ignored, Error *error) {
    if (!cupti.claim) {
        return FAIL(error, "CUPTI is not attached");
    }
    Records stale = exchange_records((Records){.ignored = ignored});
    arena_clear(&stale.arena);
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++) {
        if (!CUPTI(&cupti, error, cuptiActivityEnable, kinds[i])) {
            Error later;
            disable_kinds(i, &later);
            return false;
        }
    }
    return true;
}

void cupti_timer_watch(WatchOperation *watch, void *state) {
    pthread_mutex_lock(&records_lock);
    records.watch = watch;
    records.watcher = state;
    pthread_mutex_unlock(&records_lock);
}

static int by_start(const void *a, const void *b) {
    uint64_t left = ((const Operation *)a)->start_ns;
    uint64_t right = ((const Operation *)b)->start_ns;
    return (left > right) - (left < right);
}

static Recording sum_up(Records *seen) {
    Recording recording = seen->recording;
    if (recording.operations == 0) {
        return recording;
    }
    qsort(seen->operations, recording.operations, sizeof *seen->operations, by_start);
    uint64_t busy_ns = 0;
    uint64_t end_ns = 0;
    for (const Operation *next = seen->operations; next < seen->operations + recording.operations; next++) {
        if (next->end_ns > end_ns) {
            busy_ns += next->end_ns - (next->start_ns > end_ns ? next->start_ns : end_ns);
            end_ns = next->end_ns;
        }
    }
    recording.span_s = (double)(end_ns - seen->operations->start_ns) / 1e9;
    recording.busy_s = (double)busy_ns / 1e9;
    recording.late_s = end_ns > seen->ignored_end_ns ? (double)(end_ns - seen->ignored_end_ns) / 1e9 : 0;
    return recording;
}

/* Only a forced flush also hands over a buffer with an unfinished record, which would otherwise go unseen. */
bool cupti_timer_stop(Recording *recording, Error *error) {
    size_t dropped = 0;
    bool flushed = CUPTI(&cupti, error, cuptiActivityFlushAll, CUPTI_ACTIVITY_FLAG_FLUSH_FORCED) &&
                   CUPTI(&cupti, error, cuptiActivityGetNumDroppedRecords, NULL, 0, &dropped);
    bool disabled = disable_kinds(sizeof kinds / sizeof *kinds, error);
    Records seen = exchange_records((Records){0});
    *recording = sum_up(&seen);
    arena_clear(&seen.arena);
    if (!disabled || !flushed) {
        return false;
    }
    return dropped + seen.spoilt == 0 ||
           FAIL(error, "CUPTI lost the times of %zu of the GPU's operations", dropped + seen.spoilt);
}
