/* The rate of operations over the operations for each byte, under the roofs of memory and of compute. */
#include "base/text_set.h"
#include "base/units.h"
#include "reports/plots/panel.h"
#include "reports/wording/wording.h"

#include <stdlib.h>

enum { ROOF_LEFT = 28, ROOF_PX = 220 };

typedef struct {
    const Entry *entry;
    const MetricResult *rate;
    const Roofline *roofline;
} Point;

static bool share_roofs(const Roofline *a, const Roofline *b) {
    return a->compute_peak == b->compute_peak && a->memory_peak == b->memory_peak;
}

/* By roofs, and under each the fastest first. */
static int by_roofs_and_rate(const void *left, const void *right) {
    const Point *a = left;
    const Point *b = right;
    const double gaps[] = {b->roofline->compute_peak - a->roofline->compute_peak,
                           b->roofline->memory_peak - a->roofline->memory_peak,
                           b->rate->outcome.estimate.value - a->rate->outcome.estimate.value};
    double gap = gaps[0] != 0 ? gaps[0] : gaps[1] != 0 ? gaps[1] : gaps[2];
    return (gap > 0) - (gap < 0);
}

static void draw_roofs(Svg *svg, const Axis *x, const Axis *y, const Roofline *roofs) {
    double start = fmax(x->range.low, y->range.low / roofs->memory_peak);
    double top = axis_position(y, roofs->compute_peak);
    svg_path(svg, "limit");
    svg_path_step(svg, 'M', axis_position(x, start), axis_position(y, start * roofs->memory_peak));
    svg_path_step(svg, 'L', axis_position(x, roofs->compute_peak / roofs->memory_peak), top);
    svg_path_step(svg, 'L', x->to, top);
}

/* The fastest levels get a marker each, and the others a dot. */
static void draw_points(const Plotter *plotter, Svg *svg, const Axis *x, const Axis *y, const Point *points,
                        size_t count) {
    Arena *arena = svg->arena;
    TextSet levels = {0};
    size_t *series = ARENA_NEW(arena, size_t, count);
    svg_path(svg, "dots baseline");
    for (size_t i = 0; i < count; i++) {
        series[i] = text_set_add(arena, &levels, plotter_name(plotter, points[i].entry));
        if (series[i] >= SVG_SERIES) {
            svg_path_step(svg, 'D', axis_position(x, points[i].roofline->intensity),
                          axis_position(y, points[i].rate->outcome.estimate.value));
        }
    }
    for (size_t i = count; i-- > 0;) {
        Estimate rate = points[i].rate->outcome.estimate;
        const char *context = points[i].entry->comparison->context;
        const char *name = levels.items[series[i]];
        if (series[i] < SVG_SERIES) {
            name = context && context != name ? text_append(arena, name, ", ", context) : name;
            svg_marker(svg, series[i], axis_position(x, points[i].roofline->intensity),
                       axis_position(y, rate.value), wording_estimate(arena, name, rate, FLOP_RATE_UNIT));
        }
    }
    for (size_t i = 0; i < levels.count && i < SVG_SERIES; i++) {
        svg_legend_marker(svg, i, levels.items[i]);
    }
    if (levels.count > SVG_SERIES) {
        svg_legend(svg, "stroke dots baseline", "M0 0h.01",
                   arena_printf(arena, "%zu more", levels.count - SVG_SERIES));
    }
}

static void draw_roofline(Plotter *plotter, const Point *points, size_t count) {
    Arena *arena = plotter->arena;
    const Roofline *roofs = points->roofline;
    double ridge = roofs->compute_peak / roofs->memory_peak;
    Range xs = {ridge / 3, ridge * 3};
    Range ys = {roofs->compute_peak / 5, roofs->compute_peak};
    bool any_cached = false;
    for (const Point *point = points; point && point < points + count; point++) {
        range_add(&xs, point->roofline->intensity * 1.2);
        range_add(&xs, point->roofline->intensity / 1.2);
        range_add(&ys, point->rate->outcome.estimate.value);
        any_cached |=
            point->entry->cell->record->traits.cached != CACHED_NONE && point->roofline->intensity < ridge;
    }
    Axis x = axis_logarithmic(xs, "", ROOF_LEFT, SVG_RIGHT - 3);
    Axis y = axis_logarithmic(ys, FLOP_RATE_UNIT, 0, 0);
    Svg svg = svg_begin(arena, plotter_title(plotter, "Roofline", NULL), "Roofline, on logarithmic scales");
    y.to = svg.y += 12;
    y.from = y.to + ROOF_PX;
    axis_draw_vertical(&svg, &y, ROOF_LEFT);
    axis_draw_horizontal(&svg, &x, ROOF_PX);
    svg.y = y.from + AXIS_LABELS_PX;
    svg_text(&svg, "soft middle", (x.from + x.to) / 2, svg.y + 8, 70, "FLOP for each byte moved");
    svg.y += 20;
    draw_roofs(&svg, &x, &y, roofs);
    draw_points(plotter, &svg, &x, &y, points, count);
    svg_legend(&svg, "stroke limit", "M-6 5L6-5",
               text_append(arena, "memory", ", ", units_format(arena, roofs->memory_peak, "B/s")));
    svg_legend(&svg, "stroke limit", "M-7 0h14",
               text_append(arena, "compute", ", ", units_format(arena, roofs->compute_peak, FLOP_RATE_UNIT)));
    svg_text_line(&svg, "soft", any_cached ? "Data in the cache can pass the memory's roof." : NULL);
    plotter_add(plotter, &svg);
}

bool plot_rooflines(Plotter *plotter) {
    Point *points = ARENA_EMPTY(plotter->arena, Point);
    size_t count = 0;
    for (const Panel *panel = plotter->panels; panel && panel < plotter->panels + plotter->panel_count;
         panel++) {
        for (const Entry *entry = panel->entries; entry && entry < panel->entries + panel->count; entry++) {
            const MetricResult *rate = metric_with_role(entry->cell, ROLE_FLOP_RATE);
            const Roofline *roofline =
                rate->outcome.estimate.value > 0 ? &rate->record->traits.roofline : NULL;
            if (roofline && roofline->intensity > 0 && roofline->memory_peak > 0 &&
                roofline->compute_peak > 0) {
                *ARENA_PUSH(plotter->arena, points, count) = (Point){entry, rate, roofline};
            }
        }
    }
    qsort(points, count, sizeof *points, by_roofs_and_rate);
    for (size_t first = 0, end = 0; first < count && plotter_has_room(plotter); first = end) {
        while (end < count && share_roofs(points[first].roofline, points[end].roofline)) {
            end++;
        }
        draw_roofline(plotter, &points[first], end - first);
    }
    return count > 0;
}
