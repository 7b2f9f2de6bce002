#include "reports/plots/lanes.h"

#include <stdlib.h>

enum { LANE_PX = 28, SHADES = 4 };

/* Uploads, kernels and downloads have their own heights in a lane, so that their colours never mix. */
static const struct {
    const char *name;
    const char *colour;
    double top_px;
    double height_px;
} looks[LOOK_COUNT] = {
    [LOOK_UPLOAD] = {"upload", "upload", 2, 8},        [LOOK_KERNEL] = {"kernel", "kernel", 10, 8},
    [LOOK_DOWNLOAD] = {"download", "download", 18, 8}, [LOOK_CALL] = {"call", "c3", 10, 8},
    [LOOK_WAIT] = {"wait", "baseline", 18, 4},         [LOOK_SET_UP] = {"set-up", "c4", 2, 8},
};

Lane *lanes_find(Lanes *lanes, LaneKind kind, size_t number) {
    bool of_thread = kind == LANE_OF_THREAD;
    Lane *lane = lanes->items + (of_thread ? 0 : MOST_THREAD_LANES);
    const Lane *last = lane + (of_thread ? MOST_THREAD_LANES : MOST_STREAM_LANES) - 1;
    while (lane < last && lane->cover && lane->number != number) {
        lane++;
    }
    if (!lane->cover) {
        *lane = (Lane){.number = number, .cover = arena_alloc(lanes->arena, LOOK_COUNT, sizeof *lane->cover)};
    } else if (lane->number != number) {
        lane->name = of_thread ? "other threads" : "other streams";
        lane->number = SIZE_MAX;
    }
    return lane;
}

void lanes_cover(const Lanes *lanes, Lane *lane, LaneSpan span) {
    double scale = LANE_COLUMNS / (lanes->end_s - lanes->start_s);
    double from = fmin(LANE_COLUMNS, fmax(0, (span.start_s - lanes->start_s) * scale));
    double to = fmin(LANE_COLUMNS, (span.end_s - lanes->start_s) * scale);
    double share = fmin(1, span.busy_s / (span.end_s - span.start_s));
    for (size_t column = (size_t)from; (double)column < to; column++) {
        lane->cover[span.look][column] += share * (fmin(to, (double)column + 1) - fmax(from, (double)column));
    }
}

static int shade_of(double share) {
    return share > 0 ? (int)fmin(SHADES, 1 + floor(share * (SHADES - 0.5))) : 0;
}

/* One area for each shade: a column is paler where less of it is covered. */
static void draw_look(Svg *svg, const double *shares, Look look, double right) {
    double width = (right - LANES_LEFT) / LANE_COLUMNS;
    for (int shade = 1; shade <= SHADES; shade++) {
        svg_area(svg, looks[look].colour);
        svg_fade(svg, (shade + 0.5) / (SHADES + 0.5));
        for (size_t from = 0, to = 0; from < LANE_COLUMNS; from = to) {
            while (to < LANE_COLUMNS && shade_of(shares[to]) == shade_of(shares[from])) {
                to++;
            }
            if (shade_of(shares[from]) == shade) {
                svg_area_box(svg, LANES_LEFT + (double)from * width, LANES_LEFT + (double)to * width,
                             svg->y + looks[look].top_px, looks[look].height_px);
            }
        }
    }
}

static int by_number(const void *a, const void *b) {
    size_t first = ((const Lane *)a)->number;
    size_t second = ((const Lane *)b)->number;
    return (first > second) - (first < second);
}

void lanes_draw(Svg *svg, const Axis *axis, Lanes *lanes, double mark_s) {
    qsort(lanes->items, MOST_THREAD_LANES, sizeof(Lane), by_number);
    qsort(lanes->items + MOST_THREAD_LANES, MOST_STREAM_LANES, sizeof(Lane), by_number);
    const Lane *end = lanes->items + COUNT_OF(lanes->items);
    double height_px = 0;
    for (const Lane *lane = lanes->items; lane < end; lane++) {
        height_px += lane->cover ? LANE_PX : 0;
    }
    axis_draw_horizontal(svg, axis, height_px);
    for (const Lane *lane = lanes->items; lane < end; lane++) {
        if (!lane->cover) {
            continue;
        }
        svg_text(svg, "soft end", LANES_LEFT - 1.5, svg->y + LANE_PX / 2.0, LANES_LEFT - 2, lane->name);
        for (Look look = 0; look < LOOK_COUNT; look++) {
            draw_look(svg, lane->cover[look], look, axis_position(axis, lanes->end_s - lanes->start_s));
        }
        svg->y += LANE_PX;
    }
    if (!isnan(mark_s)) {
        double x = axis_position(axis, mark_s);
        svg_line(svg, "limit", x, svg->y - height_px, x, svg->y);
    }
    svg->y += AXIS_LABELS_PX;
}

void lanes_legend(Svg *svg) {
    svg_text_line(svg, "soft", "Paler where busy for less of the time");
    for (Look look = 0; look < LOOK_COUNT; look++) {
        svg_legend(svg, looks[look].colour, "M-6-4h12v8h-12z", looks[look].name);
    }
    svg_legend(svg, "stroke limit", "M-7 0h14", "time in the table");
}

/* A timer also counts the first launch and the last signal, of which the GPU has no record. */
bool lanes_disagree(double recorded_s, double unrecorded_s) {
    const double most_share = 0.1;
    const double unseen_s = 20e-6;
    return recorded_s > (1 + most_share) * unrecorded_s ||
           recorded_s + unseen_s < (1 - most_share) * unrecorded_s;
}
