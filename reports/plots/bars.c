/* A bar for each cell, with its interval and its limit. */
#include "base/text.h"
#include "base/units.h"
#include "reports/plots/panel.h"
#include "reports/wording/wording.h"

enum {
    WIDEST_LABEL = 44, /* beside a bar; where one is wider, all stand above their bars */
    LABEL_GAP = 2,
    LABEL_PX = 14,
    LABEL_DROP_PX = 5, /* so that a label is nearer to its own bar than to the one above */
    BARS_RIGHT = 86,
    ROW_PX = 24,
    BAR_PX = 16,
    WIDEST_SPREAD = 20
};

static Range range_of(const Panel *panel) {
    Range range = RANGE_EMPTY;
    for (size_t i = 0; i < panel->count; i++) {
        range_add_estimate(&range, entry_metric(&panel->entries[i])->outcome.estimate);
    }
    return range;
}

/* How many panels, from the first, can be read on one scale. */
static size_t count_alike(const Panel *panels, size_t count) {
    const MetricRecord *first = entry_metric(panels->entries)->record;
    Range tops = RANGE_EMPTY;
    size_t rows = 0;
    for (size_t p = 0; p < count; p++) {
        const MetricRecord *metric = entry_metric(panels[p].entries)->record;
        range_add(&tops, range_of(&panels[p]).high);
        rows += panels[p].count;
        if (p > 0 && (rows > PLOT_MOST_ROWS || tops.high > WIDEST_SPREAD * tops.low ||
                      !text_equal(metric->unit, first->unit) || !text_equal(metric->name, first->name))) {
            return p;
        }
    }
    return count;
}

static void draw_interval(Svg *svg, const Axis *axis, Estimate estimate, double y) {
    const double ends[] = {estimate.low, estimate.high};
    svg_line(svg, "interval", axis_position(axis, ends[0]), y, axis_position(axis, ends[1]), y);
    for (size_t i = 0; i < COUNT_OF(ends); i++) {
        if (ends[i] >= axis->range.low && ends[i] <= axis->range.high) {
            svg_line(svg, "interval", axis_position(axis, ends[i]), y - 4, axis_position(axis, ends[i]),
                     y + 4);
        }
    }
}

static void draw_bar(Svg *svg, const Axis *axis, const Entry *entry, bool label_above) {
    const MetricResult *metric = entry_metric(entry);
    Estimate estimate = metric->outcome.estimate;
    if (label_above) {
        svg->y += LABEL_PX - SVG_LINE_PX + LABEL_DROP_PX;
        svg_text_line(svg, "", entry->label);
        svg->y -= LABEL_DROP_PX;
    } else {
        svg_text(svg, "end", axis->from - LABEL_GAP, svg->y + ROW_PX / 2.0, axis->from - LABEL_GAP,
                 entry->label);
    }
    double y = svg->y + ROW_PX / 2.0;
    svg_box(svg, entry->cell == entry->comparison->baseline ? "baseline" : svg_colour(0),
            axis_position(axis, 0), axis_position(axis, estimate.value), y - BAR_PX / 2.0, BAR_PX,
            wording_estimate(svg->arena, entry->label, estimate, metric->record->unit));
    if (estimate.rounds > 1) {
        draw_interval(svg, axis, estimate, y);
    }
    if (metric->limit <= axis->range.high) {
        double x = axis_position(axis, metric->limit);
        svg_line(svg, "limit", x, svg->y, x, svg->y + ROW_PX);
    }
    svg_text(svg, "end", SVG_RIGHT, y, 20, units_format_number(svg->arena, estimate.value / axis->factor));
    svg->y += ROW_PX;
}

static void draw_chart(Plotter *plotter, const Panel *panels, size_t count) {
    Arena *arena = plotter->arena;
    const MetricRecord *first = entry_metric(panels->entries)->record;
    Range range = RANGE_EMPTY;
    Range limits = RANGE_EMPTY;
    double label_room = 0;
    for (const Panel *panel = panels; panel < panels + count; panel++) {
        for (const Entry *entry = panel->entries; entry && entry < panel->entries + panel->count; entry++) {
            const MetricResult *metric = entry_metric(entry);
            range_add_estimate(&range, metric->outcome.estimate);
            range_add(&limits, range_add_limit(&range, metric->limit) ? metric->limit : (double)NAN);
            label_room = fmax(label_room, SVG_LEFT + svg_text_room(entry->label));
        }
    }
    bool labels_above = label_room > WIDEST_LABEL;
    Axis axis = axis_linear(range, first->unit, labels_above ? SVG_LEFT : label_room + LABEL_GAP, BARS_RIGHT);
    const char *what = arena_printf(arena, "Bar chart of %s", first->name);
    Svg svg = svg_begin(arena, plotter_title(plotter, what, count == 1 ? panels->name : NULL),
                        arena_printf(arena, "%s, %s is better", axis_heading(arena, &axis, first->name),
                                     first->higher_is_better ? "more" : "less"));
    for (const Panel *panel = panels; panel < panels + count; panel++) {
        size_t rows = plotter_cap(plotter, panel->count, PLOT_MOST_ROWS);
        svg_text_line(&svg, "soft", panel->name);
        svg.y += 2;
        axis_draw_horizontal(&svg, &axis, (double)rows * (ROW_PX + (labels_above ? LABEL_PX : 0)));
        for (size_t i = 0; i < rows; i++) {
            draw_bar(&svg, &axis, &panel->entries[i], labels_above);
        }
        svg.y += AXIS_LABELS_PX;
    }
    svg_legend(&svg, "baseline", "M-6-5h12v10h-12z", "baseline");
    svg_legend(&svg, "stroke interval", "M-7-4v8m0-4h14m0-4v8", "95% interval");
    plot_legend_limit(&svg, limits, first->unit);
    plotter_add(plotter, &svg);
}

bool plot_bars(Plotter *plotter) {
    const Entry *first = plotter->panels->entries;
    /* One bar says nothing that its number does not, unless a limit stands beside it. */
    if (plotter->panel_count == 1 && plotter->panels->count == 1 && isnan(entry_metric(first)->limit)) {
        return false;
    }
    for (size_t p = 0, count = 0; p < plotter->panel_count && plotter_has_room(plotter); p += count) {
        count = count_alike(&plotter->panels[p], plotter->panel_count - p);
        draw_chart(plotter, &plotter->panels[p], count);
    }
    return true;
}
