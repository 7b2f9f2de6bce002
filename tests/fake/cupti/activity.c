/* The fake CUPTI's records of kernels and copies. */
#include "tests/fake/cupti/fake_cupti.h"

#include <cupti_version.h>
#include <math.h>

/* What a recorded kernel takes beyond its record. */
static const double prologue_s = 0.25e-6;

static bool is_subscribed;
static bool is_enabled[CUPTI_ACTIVITY_KIND_COUNT];
static CUpti_BuffersCallbackRequestFunc request;
static CUpti_BuffersCallbackCompleteFunc complete;
static uint8_t *current;
static size_t current_bytes, used_bytes, dropped_records;
static int work_records;
static uint32_t last_correlation;

bool fake_cupti_call_fails(void) {
    static int calls;
    fake_count_call("FAKE_CUPTI_CALLS");
    return ++calls == fake_setting("FAKE_FAIL_CUPTI", 0);
}

bool fake_cupti_is(const char *kind) {
    const char *text = getenv("FAKE_CUPTI");
    return text && strcmp(text, kind) == 0;
}

static void hand_over(void) {
    if (current) {
        complete(NULL, 0, current, current_bytes, used_bytes);
    }
    current = NULL;
    current_bytes = used_bytes = 0;
}

static void add_record(const void *record, size_t bytes) {
    if (used_bytes + bytes > current_bytes) {
        size_t most_records = 0;
        hand_over();
        request(&current, &current_bytes, &most_records);
    }
    fake_require(current && (uintptr_t)current % 8 == 0 && bytes <= current_bytes,
                 "CUPTI got no aligned buffer");
    memcpy(current + used_bytes, record, bytes);
    used_bytes += bytes;
}

/* The fault strikes only that record of the work, so the ones around it are sound. */
static bool strikes(const char *fault, const FakeOperation *operation) {
    return operation->kind != FAKE_GATE && work_records == fake_setting(fault, 0);
}

static double observe(FakeOperation operation) {
    bool is_copy = fake_is_copy(operation.kind);
    if (!is_enabled[is_copy ? CUPTI_ACTIVITY_KIND_MEMCPY : CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL] ||
        fake_cupti_is("silent")) {
        return 0;
    }
    work_records += operation.kind != FAKE_GATE;
    double delay_s = is_copy ? 0 : operation.seconds * fake_setting("FAKE_CUPTI_SLOWDOWN", 0) / 100;
    uint64_t start = (uint64_t)llround(1e9 * (1 + operation.start_s));
    uint64_t end = start + (uint64_t)llround(fmax(1, 1e9 * (operation.seconds + delay_s)));
    if (strikes("FAKE_CUPTI_UNFINISHED", &operation)) {
        start = end = CUPTI_TIMESTAMP_UNKNOWN;
    }
    if (strikes("FAKE_CUPTI_DROPPED", &operation)) {
        dropped_records++;
    } else if (is_copy) {
        CUpti_ActivityMemcpy5 copy = {
            .kind = CUPTI_ACTIVITY_KIND_MEMCPY,
            .start = start,
            .end = end,
            .streamId = operation.stream,
            .correlationId = ++last_correlation,
            .copyKind = operation.kind == FAKE_UPLOAD     ? CUPTI_ACTIVITY_MEMCPY_KIND_HTOD
                        : operation.kind == FAKE_DOWNLOAD ? CUPTI_ACTIVITY_MEMCPY_KIND_DTOH
                                                          : CUPTI_ACTIVITY_MEMCPY_KIND_DTOD};
        add_record(&copy, sizeof copy);
    } else if (!strikes("FAKE_CUPTI_MISSING", &operation)) {
        CUpti_ActivityKernel9 kernel = {
            .kind = CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL,
            .start = start,
            .end = end,
            .streamId = operation.stream,
            .correlationId = ++last_correlation,
            .name = operation.kind == FAKE_GATE ? "_Z19" GATE_KERNEL_NAME "P4Gatem" : "work",
            .graphId = operation.kind == FAKE_GRAPH};
        add_record(&kernel, sizeof kernel);
    }
    return is_copy ? 0 : delay_s + prologue_s;
}

CUptiResult cuptiGetVersion(uint32_t *version) {
    FAKE_CUPTI_CALL()
    *version = fake_cupti_is("future") ? 140000 : CUPTI_API_VERSION;
    return CUPTI_SUCCESS;
}

CUptiResult cuptiGetResultString(CUptiResult result, const char **str) {
    *str = result == CUPTI_ERROR_UNKNOWN ? "injected fault" : "another error";
    return CUPTI_SUCCESS;
}

CUptiResult cuptiSubscribe(CUpti_SubscriberHandle *subscriber, CUpti_CallbackFunc callback, void *userdata) {
    (void)userdata;
    FAKE_CUPTI_CALL()
    fake_require(callback, "a subscriber has no callback");
    if (is_subscribed || fake_cupti_is("held")) {
        return CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED;
    }
    is_subscribed = true;
    *subscriber = (CUpti_SubscriberHandle)&is_subscribed;
    return CUPTI_SUCCESS;
}

CUptiResult cuptiUnsubscribe(CUpti_SubscriberHandle subscriber) {
    fake_require(is_subscribed && subscriber, "nobody has subscribed");
    is_subscribed = false;
    return CUPTI_SUCCESS;
}

CUptiResult cuptiFinalize(void) {
    hand_over();
    memset(is_enabled, 0, sizeof is_enabled);
    fake_observers[FAKE_RECORDER] = NULL;
    return CUPTI_SUCCESS;
}

CUptiResult cuptiActivityRegisterTimestampCallback(CUpti_TimestampCallbackFunc funcTimestamp) {
    FAKE_CUPTI_CALL()
    return funcTimestamp && funcTimestamp() > 0 ? CUPTI_SUCCESS : CUPTI_ERROR_INVALID_PARAMETER;
}

CUptiResult cuptiActivityRegisterCallbacks(CUpti_BuffersCallbackRequestFunc funcBufferRequested,
                                           CUpti_BuffersCallbackCompleteFunc funcBufferCompleted) {
    FAKE_CUPTI_CALL()
    request = funcBufferRequested;
    complete = funcBufferCompleted;
    fake_observers[FAKE_RECORDER] = observe;
    return CUPTI_SUCCESS;
}

CUptiResult cuptiActivityEnable(CUpti_ActivityKind kind) {
    FAKE_CUPTI_CALL()
    fake_require(is_subscribed && request, "records are enabled without a claim or buffers");
    fake_require(kind != CUPTI_ACTIVITY_KIND_KERNEL, "these records would serialise the kernels");
    is_enabled[kind] = true;
    return CUPTI_SUCCESS;
}

CUptiResult cuptiActivityDisable(CUpti_ActivityKind kind) {
    FAKE_CUPTI_CALL()
    is_enabled[kind] = false;
    return CUPTI_SUCCESS;
}

CUptiResult cuptiActivityFlushAll(uint32_t flag) {
    (void)flag;
    FAKE_CUPTI_CALL()
    hand_over();
    return CUPTI_SUCCESS;
}

CUptiResult cuptiActivityGetNumDroppedRecords(CUcontext context, uint32_t streamId, size_t *dropped) {
    (void)context;
    (void)streamId;
    FAKE_CUPTI_CALL()
    *dropped = dropped_records;
    dropped_records = 0;
    return CUPTI_SUCCESS;
}

CUptiResult cuptiActivityGetNextRecord(uint8_t *buffer, size_t validBufferSizeBytes,
                                       CUpti_Activity **record) {
    FAKE_CUPTI_CALL()
    uint8_t *next = buffer;
    if (*record) {
        bool is_copy = (*record)->kind == CUPTI_ACTIVITY_KIND_MEMCPY;
        next = (uint8_t *)*record + (is_copy ? sizeof(CUpti_ActivityMemcpy5) : sizeof(CUpti_ActivityKernel9));
    }
    *record = (CUpti_Activity *)next;
    return next < buffer + validBufferSizeBytes ? CUPTI_SUCCESS : CUPTI_ERROR_MAX_LIMIT_REACHED;
}
