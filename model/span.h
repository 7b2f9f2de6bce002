/* A piece of GPU work with its start and end: one bar of a timeline. */
#pragma once

#include "base/mapping.h"

typedef enum { SPAN_UPLOAD, SPAN_COMPUTE, SPAN_DOWNLOAD, SPAN_KIND_COUNT } SpanKind;

/* NULL-terminated. */
extern const char *const span_kind_names[SPAN_KIND_COUNT + 1];

typedef struct {
    size_t stream; /* from 1; 0 is the default stream */
    SpanKind kind;
    double start_s; /* since the start of the pass that was traced */
    double end_s;
    /* Without the gaps between its kernels. NAN in timelines of format 1, which lay between CUDA events and
     * so include the waits for a copy engine or the multiprocessors. */
    double busy_s;
} Span;

typedef struct {
    Span *spans;
    size_t count;
} Timeline;

/* "default stream" or "stream 2" */
const char *span_stream_name(Arena *arena, const Span *span);

extern const Mapping timeline_mapping;
