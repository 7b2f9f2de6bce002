#include "reports/plots/chart.h"

#include "base/text.h"
#include "reports/plots/panel.h"
#include "reports/wording/wording.h"

#include <stdlib.h>

enum {
    CHART_LEFT = 13,
    CHART_PX = 220,
    LABEL_ROOM = 16,
    MOST_MARKERS = 60,      /* on a line; more would hide it */
    LOGARITHMIC_X_FROM = 8, /* the ratio of the largest to the smallest */
    LOGARITHMIC_Y_FROM = 100,
};

static int by_x(const void *a, const void *b) {
    const ChartPoint *left = a;
    const ChartPoint *right = b;
    return (left->x > right->x) - (left->x < right->x);
}

static void draw_limit(Svg *svg, const Axis *x, const Axis *y, const ChartLine *line) {
    svg_path(svg, "limit");
    double previous = (double)NAN;
    for (size_t i = 0; i < line->count; i++) {
        double limit = line->points[i].metric->limit;
        double here = axis_position(x, line->points[i].x);
        if (limit <= y->range.high) {
            if (limit != previous) {
                svg_path_step(svg, 'M', here - 2, axis_position(y, limit));
            }
            svg_path_step(svg, 'L', here + 2, axis_position(y, limit));
        }
        previous = limit;
    }
}

static void draw_line(Svg *svg, const Axis *x, const Axis *y, const ChartLine *line, size_t series) {
    const ChartPoint *end = line->points + line->count;
    svg_path(svg, arena_printf(svg->arena, "curve %s", svg_colour(series)));
    for (const ChartPoint *point = line->points; point < end; point++) {
        svg_path_step(svg, point == line->points ? 'M' : 'L', axis_position(x, point->x),
                      axis_position(y, point->metric->outcome.estimate.value));
    }
    svg_path(svg, arena_printf(svg->arena, "interval %s", svg_colour(series)));
    for (const ChartPoint *point = line->points; point < end; point++) {
        Estimate estimate = point->metric->outcome.estimate;
        if (estimate.rounds > 1) {
            svg_path_step(svg, 'M', axis_position(x, point->x), axis_position(y, estimate.low));
            svg_path_step(svg, 'L', axis_position(x, point->x), axis_position(y, estimate.high));
        }
    }
    for (size_t i = 0; i < line->count; i += 1 + (line->count - 1) / MOST_MARKERS) {
        const ChartPoint *point = &line->points[i];
        Estimate estimate = point->metric->outcome.estimate;
        svg_marker(svg, series, axis_position(x, point->x), axis_position(y, estimate.value),
                   wording_estimate(svg->arena, text_append(svg->arena, line->name, ", ", point->label),
                                    estimate, point->metric->record->unit));
    }
}

/* As many of the points' own labels as have room. */
static void draw_labels(Svg *svg, const Axis *x, const Chart *chart) {
    ChartPoint *points = NULL;
    size_t count = 0;
    for (const ChartLine *line = chart->lines; line < chart->lines + chart->line_count; line++) {
        for (size_t i = 0; i < line->count; i++) {
            *ARENA_PUSH(svg->arena, points, count) = line->points[i];
        }
    }
    if (points) {
        qsort(points, count, sizeof *points, by_x);
    }
    double taken = 0;
    for (size_t i = 0; i < count; i++) {
        double here = axis_position(x, points[i].x);
        double half = fmin(LABEL_ROOM, svg_text_room(points[i].label)) / 2 + 1;
        if (here - half >= taken) {
            svg_line(svg, "soft", here, svg->y, here, svg->y + 4);
            svg_text(svg, "soft middle", here, svg->y + 14, LABEL_ROOM, points[i].label);
            taken = here + half;
        }
    }
    svg_text(svg, "soft middle", (x->from + x->to) / 2, svg->y + 32, 80,
             x->logarithmic ? axis_heading(svg->arena, x, chart->x_name) : chart->x_name);
    svg->y += 42;
}

static void draw_legend(Svg *svg, const Chart *chart, Range limits) {
    for (size_t i = 0; i < chart->line_count; i++) {
        if (chart->lines[i].name) {
            svg_legend_marker(svg, i, chart->lines[i].name);
        }
    }
    svg_legend(svg, "stroke interval", "M0-6v12", "95% interval");
    plot_legend_limit(svg, limits, chart->lines->points->metric->record->unit);
    for (size_t i = 0; i < chart->event_count; i++) {
        svg_text_line(svg, "", arena_printf(svg->arena, "(%zu) %s", i + 1, chart->events[i].text));
    }
}

void chart_add(Document *document, const Chart *chart) {
    Arena *arena = document->arena;
    const MetricRecord *metric = chart->lines->points->metric->record;
    Range xs = RANGE_EMPTY;
    Range ys = RANGE_EMPTY;
    Range limits = RANGE_EMPTY;
    for (const ChartLine *line = chart->lines; line < chart->lines + chart->line_count; line++) {
        qsort(line->points, line->count, sizeof *line->points, by_x);
        for (const ChartPoint *point = line->points; point < line->points + line->count; point++) {
            range_add(&xs, point->x);
            range_add_estimate(&ys, point->metric->outcome.estimate);
            range_add(&limits,
                      range_add_limit(&ys, point->metric->limit) ? point->metric->limit : (double)NAN);
        }
    }
    Axis x = {.range = xs, .from = CHART_LEFT + 3, .to = SVG_RIGHT - 5};
    x.logarithmic = chart->may_be_logarithmic && xs.low > 0 && xs.high >= LOGARITHMIC_X_FROM * xs.low;
    /* A rate that climbs to a plateau reads best on a plain scale; a time that keeps growing does not. */
    bool steep = !metric->higher_is_better && ys.low > 0 && ys.high >= LOGARITHMIC_Y_FROM * ys.low;
    Axis y = (steep ? axis_logarithmic : axis_linear)(ys, metric->unit, CHART_PX, 0);
    Svg svg = svg_begin(arena, chart->title, axis_heading(arena, &y, metric->name));
    svg_text_line(&svg, "soft", chart->subject);
    y.to = svg.y + (chart->event_count ? 22 : 12);
    y.from = svg.y = y.to + CHART_PX;
    axis_draw_vertical(&svg, &y, CHART_LEFT);
    for (size_t i = 0; i < chart->event_count; i++) {
        double here = axis_position(&x, chart->events[i].x);
        svg_line(&svg, "soft", here, y.to - 4, here, y.from);
        svg_text(&svg, "middle", here, y.to - 13, LABEL_ROOM, arena_printf(arena, "(%zu)", i + 1));
    }
    for (size_t i = 0; i < chart->line_count; i++) {
        draw_limit(&svg, &x, &y, &chart->lines[i]);
        draw_line(&svg, &x, &y, &chart->lines[i], i);
    }
    draw_labels(&svg, &x, chart);
    draw_legend(&svg, chart, limits);
    svg_end(&svg, document);
}
