#include "model/span.h"

const char *const span_kind_names[SPAN_KIND_COUNT + 1] = {
    [SPAN_UPLOAD] = "upload", [SPAN_COMPUTE] = "compute", [SPAN_DOWNLOAD] = "download"};

static const Mapping span_mapping =
    MAPPING(Span, MAP_COUNT(Span, stream), MAP_CHOICE(Span, kind, span_kind_names), MAP_REAL(Span, start_s),
            MAP_REAL(Span, end_s), MAP_REAL(Span, busy_s));

const Mapping timeline_mapping = MAPPING(Timeline, MAP_LIST("spans", Timeline, spans, count, span_mapping));

const char *span_stream_name(Arena *arena, const Span *span) {
    return span->stream ? arena_printf(arena, "stream %zu", span->stream) : "default stream";
}
