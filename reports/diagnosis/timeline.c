#include "reports/diagnosis/timeline.h"

#include "base/units.h"
#include "reports/diagnosis/names.h"
#include "reports/plots/lanes.h"

enum { CLOSE_UP_OPERATIONS = 60 };

static Look look_of(const TraceSpan *span) {
    if (trace_kind_is_gpu(span->kind)) {
        return span->direction == TRACE_HOST_TO_DEVICE   ? LOOK_UPLOAD
               : span->direction == TRACE_DEVICE_TO_HOST ? LOOK_DOWNLOAD
                                                         : LOOK_KERNEL;
    }
    return span->kind == TRACE_WAIT || span->kind == TRACE_QUERY            ? LOOK_WAIT
           : span->kind >= TRACE_ALLOCATE && span->kind <= TRACE_GRAPH_CALL ? LOOK_SET_UP
                                                                            : LOOK_CALL;
}

static bool is_drawn(const TraceSpan *span, Stretch window) {
    bool has_lane =
        trace_kind_is_call(span->kind)
            ? span->thread != TRACE_NONE && span->parent == TRACE_NONE && span->kind != TRACE_OVERHEAD
            : span->kind <= TRACE_MIGRATION;
    return has_lane && span->end_s > window.start_s && span->start_s < window.end_s;
}

static void fill_lanes(Lanes *lanes, const Trace *trace, Stretch window) {
    for (const TraceSpan *span = trace->spans; span && span < trace->spans + trace->span_count; span++) {
        if (!is_drawn(span, window)) {
            continue;
        }
        bool is_call = trace_kind_is_call(span->kind);
        Lane *lane = is_call ? lanes_find(lanes, LANE_OF_THREAD, (size_t)span->thread)
                             : lanes_find(lanes, LANE_OF_STREAM, (size_t)span->stream);
        if (!lane->name) {
            lane->name = is_call                      ? names_thread(lanes->arena, trace, span->thread)
                         : span->stream == TRACE_NONE ? "migration"
                                                      : names_stream(lanes->arena, trace, span->stream);
        }
        lanes_cover(lanes, lane,
                    (LaneSpan){look_of(span), span->start_s, span->end_s, span->end_s - span->start_s});
    }
}

/* Says how the picture differs from the run that was timed. */
static void add_caveats(Svg *svg, const Diagnosis *diagnosis, Stretch window) {
    Arena *arena = svg->arena;
    const TraceSummary *summary = &diagnosis->cell->record->program_trace->summary;
    if (summary->detail_end_s < fmin(window.end_s, summary->wall_s)) {
        svg_text_line(svg, "strong",
                      arena_printf(arena, "Only the first %s of the run were recorded in detail.",
                                   units_format(arena, summary->detail_end_s, "s")));
    }
    if (lanes_disagree(diagnosis->account.total_s, diagnosis->time_s)) {
        svg_text_line(svg, "strong",
                      arena_printf(arena, "Not as timed: the %s took %s while it was traced, and %s without.",
                                   diagnosis->focus.is_whole ? "run" : "range",
                                   units_format(arena, diagnosis->account.total_s, "s"),
                                   units_format(arena, diagnosis->time_s, "s")));
    }
}

static void draw(Document *document, const Diagnosis *diagnosis, Stretch window, const char *title) {
    Arena scratch = {0};
    Lanes lanes = {.arena = &scratch, .start_s = window.start_s, .end_s = window.end_s};
    fill_lanes(&lanes, diagnosis->cell->record->program_trace, window);
    Axis axis = axis_linear((Range){0, window.end_s - window.start_s}, "s", LANES_LEFT, SVG_RIGHT);
    Svg svg =
        svg_begin(&scratch, title, axis_heading(&scratch, &axis, arena_printf(&scratch, "%s, time", title)));
    if (window.start_s > 0) {
        svg_text_line(
            &svg, "soft",
            arena_printf(&scratch, "From %s into the run", units_format(&scratch, window.start_s, "s")));
    }
    add_caveats(&svg, diagnosis, window);
    lanes_draw(&svg, &axis, &lanes, (double)NAN);
    lanes_legend(&svg);
    svg_end(&svg, document);
    arena_clear(&scratch);
}

/* The time of a few operations in the middle of the loop. It is empty if the loop has not many more. */
static Stretch close_up(Arena *arena, const Trace *trace, const Focus *focus) {
    double *starts = NULL;
    size_t count = 0;
    for (const TraceSpan *span = trace->spans; span && span < trace->spans + trace->span_count; span++) {
        if (span->kind <= TRACE_GRAPH && span->start_s >= focus->loop.start_s &&
            span->start_s < focus->loop.end_s && focus_has(focus, span->start_s)) {
            *ARENA_PUSH(arena, starts, count) = span->start_s;
        }
    }
    size_t shown = count / 4 < CLOSE_UP_OPERATIONS ? count / 4 : CLOSE_UP_OPERATIONS;
    return shown > 2 ? (Stretch){starts[count / 2], starts[count / 2 + shown]} : (Stretch){0};
}

void timeline_add(Document *document, const Diagnosis *diagnosis) {
    Arena scratch = {0};
    const Trace *trace = diagnosis->cell->record->program_trace;
    const Focus *focus = &diagnosis->focus;
    const Stretch windows[] = {{focus->stretches->start_s, focus->stretches[focus->count - 1].end_s},
                               close_up(&scratch, trace, focus)};
    const char *const titles[] = {focus->is_whole ? "The traced run" : "The range", "The middle of the loop"};
    for (size_t i = 0; i < COUNT_OF(windows); i++) {
        if (windows[i].end_s > windows[i].start_s) {
            draw(document, diagnosis, windows[i], titles[i]);
        }
    }
    arena_clear(&scratch);
}
