#include "reports/diagnosis/timeline.h"

#include "base/units.h"
#include "reports/diagnosis/keys.h"
#include "reports/diagnosis/names.h"
#include "reports/plots/axis.h"

#include <math.h>
#include <stdlib.h>

enum {
    LANES_LEFT = 20,
    LANE_PX = 28,
    COLUMNS = 500,
    SHADES = 4,
    MOST_THREADS = 4,
    MOST_STREAMS = 8,
    CLOSE_UP_OPERATIONS = 60,
};

typedef enum { LOOK_KERNEL, LOOK_UPLOAD, LOOK_DOWNLOAD, LOOK_CALL, LOOK_WAIT, LOOK_SET_UP, LOOK_COUNT } Look;

/* Uploads, kernels and downloads have their own heights in a lane, so that their colours never mix. */
static const struct {
    const char *name;
    const char *colour;
    double top_px;
    double height_px;
} looks[LOOK_COUNT] = {
    [LOOK_KERNEL] = {"kernel", "c1", 10, 8},     [LOOK_UPLOAD] = {"upload", "c0", 2, 8},
    [LOOK_DOWNLOAD] = {"download", "c2", 18, 8}, [LOOK_CALL] = {"call", "c3", 10, 8},
    [LOOK_WAIT] = {"wait", "baseline", 18, 4},   [LOOK_SET_UP] = {"set-up", "c4", 2, 8},
};

typedef struct {
    const char *name;
    size_t rank;              /* among the threads or the streams */
    double (*cover)[COLUMNS]; /* for each look, the share of each column that it takes */
} Lane;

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

static void cover(Lane *lane, const TraceSpan *span, Stretch window) {
    double scale = COLUMNS / (window.end_s - window.start_s);
    double from = fmax(0, (span->start_s - window.start_s) * scale);
    double to = fmin(COLUMNS, (span->end_s - window.start_s) * scale);
    for (size_t column = (size_t)from; (double)column < to; column++) {
        lane->cover[look_of(span)][column] += fmin(to, (double)column + 1) - fmax(from, (double)column);
    }
}

static int by_rank(const void *a, const void *b) {
    size_t first = ((const Lane *)a)->rank;
    size_t second = ((const Lane *)b)->rank;
    return (first > second) - (first < second);
}

/* Threads come first. Those beyond the first few share a lane, and so do streams. */
static Lane *fill_lanes(Arena *arena, const Trace *trace, Stretch window) {
    Lane *lanes = ARENA_NEW(arena, Lane, MOST_THREADS + MOST_STREAMS);
    Keys keys[2] = {0};
    for (const TraceSpan *span = trace->spans; span && span < trace->spans + trace->span_count; span++) {
        if (!is_drawn(span, window)) {
            continue;
        }
        bool is_call = trace_kind_is_call(span->kind);
        size_t most = is_call ? MOST_THREADS : MOST_STREAMS;
        size_t number =
            keys_add(arena, &keys[is_call], KEY((uint64_t)(is_call ? span->thread : span->stream)));
        Lane *lane = &lanes[(is_call ? 0 : MOST_THREADS) + (number < most ? number : most - 1)];
        if (number >= most) {
            lane->name = is_call ? "other threads" : "other streams";
            lane->rank = SIZE_MAX;
        } else if (!lane->name) {
            lane->name = is_call                      ? names_thread(arena, trace, span->thread)
                         : span->stream == TRACE_NONE ? "migration"
                                                      : names_stream(arena, trace, span->stream);
            lane->rank = (size_t)(is_call ? span->thread : span->stream);
            lane->cover = arena_alloc(arena, LOOK_COUNT, sizeof *lane->cover);
        }
        cover(lane, span, window);
    }
    qsort(lanes, MOST_THREADS, sizeof *lanes, by_rank);
    qsort(lanes + MOST_THREADS, MOST_STREAMS, sizeof *lanes, by_rank);
    return lanes;
}

static int shade_of(double share) {
    return share > 0 ? (int)fmin(SHADES, 1 + floor(share * (SHADES - 0.5))) : 0;
}

/* One path for each shade: a column is paler where less of it is covered. */
static void draw_look(Svg *svg, const double *shares, Look look, double right) {
    double width = (right - LANES_LEFT) / COLUMNS;
    for (int shade = 1; shade <= SHADES; shade++) {
        svg_area(svg, looks[look].colour);
        svg_fade(svg, (shade + 0.5) / (SHADES + 0.5));
        for (size_t from = 0, to = 0; from < COLUMNS; from = to) {
            while (to < COLUMNS && shade_of(shares[to]) == shade_of(shares[from])) {
                to++;
            }
            if (shade_of(shares[from]) == shade) {
                svg_area_box(svg, LANES_LEFT + (double)from * width, LANES_LEFT + (double)to * width,
                             svg->y + looks[look].top_px, looks[look].height_px);
            }
        }
    }
}

static void draw(Document *document, const Trace *trace, Stretch window, const char *title) {
    Arena scratch = {0};
    const Lane *lanes = fill_lanes(&scratch, trace, window);
    size_t count = 0;
    for (size_t i = 0; i < MOST_THREADS + MOST_STREAMS; i++) {
        count += lanes[i].name != NULL;
    }
    double length_s = window.end_s - window.start_s;
    Axis axis = axis_linear((Range){0, length_s}, "s", LANES_LEFT, SVG_RIGHT);
    Svg svg =
        svg_begin(&scratch, title, axis_heading(&scratch, &axis, arena_printf(&scratch, "%s, time", title)));
    if (window.start_s > 0) {
        svg_text_line(
            &svg, "soft",
            arena_printf(&scratch, "From %s into the run", units_format(&scratch, window.start_s, "s")));
    }
    axis_draw_horizontal(&svg, &axis, (double)count * LANE_PX);
    for (const Lane *lane = lanes; lane < lanes + MOST_THREADS + MOST_STREAMS; lane++) {
        if (!lane->name) {
            continue;
        }
        svg_text(&svg, "soft end", LANES_LEFT - 1.5, svg.y + LANE_PX / 2.0, LANES_LEFT - 2, lane->name);
        for (Look look = 0; look < LOOK_COUNT; look++) {
            draw_look(&svg, lane->cover[look], look, axis_position(&axis, length_s));
        }
        svg.y += LANE_PX;
    }
    svg.y += AXIS_LABELS_PX;
    svg_text_line(&svg, "soft", "Paler where busy for less of the time");
    for (Look look = 0; look < LOOK_COUNT; look++) {
        svg_legend(&svg, looks[look].colour, "M-6-4h12v8h-12z", looks[look].name);
    }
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
            draw(document, trace, windows[i], titles[i]);
        }
    }
    arena_clear(&scratch);
}
