/* A strip for each cell with its samples from first to last, which shows drift, outliers and a warm-up
 * that is too short. */
#include "base/units.h"
#include "reports/plots/panel.h"

enum {
    STRIP_LEFT = 24,
    STRIP_PX = 44,
    COLUMNS = 100,
    MOST_STRIPS = 16,
    MOST_ROUND_LINES = 30,
    LOGARITHMIC_FROM = 10
};

/* Of the samples that fall in one column only the lowest and the highest are drawn, so that no outlier
 * is lost. */
static void draw_samples(Svg *svg, const CellRecord *cell, const Axis *x, const Axis *y, bool warmups) {
    size_t stride = 1 + (cell->trace_count - 1) / COLUMNS;
    svg_path(svg, warmups ? "curve c1" : "dots c0");
    for (size_t first = 0; first < cell->trace_count; first += stride) {
        Range range = RANGE_EMPTY;
        for (size_t i = first; i < first + stride && i < cell->trace_count; i++) {
            if (cell->trace[i].warmup == warmups) {
                range_add(&range, cell->trace[i].value);
            }
        }
        const double ends[] = {range.low, range.high};
        double here = axis_position(x, (double)first);
        size_t count = range.high > range.low ? 2 : 1;
        for (size_t i = 0; i < count && !isnan(range.low); i++) {
            if (warmups) {
                svg_path_step(svg, 'M', here, axis_position(y, ends[i]) - 4);
                svg_path_step(svg, 'L', here, axis_position(y, ends[i]) + 4);
            } else {
                svg_path_step(svg, 'D', here, axis_position(y, ends[i]));
            }
        }
    }
}

static void draw_strip(const Plotter *plotter, Svg *svg, const Entry *entry) {
    const CellRecord *cell = entry->cell->record;
    svg_text_line(
        svg, "",
        arena_printf(svg->arena, "%s, %zu samples", plotter_name(plotter, entry), cell->trace_count));
    Axis x = {.range = {-0.5, (double)cell->trace_count - 0.5}, .from = STRIP_LEFT, .to = SVG_RIGHT};
    Axis y = {.range = RANGE_EMPTY, .from = svg->y + 6 + STRIP_PX, .to = svg->y + 6};
    bool has_round_lines = plotter->experiment->record->round_count <= MOST_ROUND_LINES;
    for (size_t i = 0; i < cell->trace_count; i++) {
        range_add(&y.range, cell->trace[i].value);
        if (has_round_lines && i > 0 && cell->trace[i].round != cell->trace[i - 1].round) {
            double here = axis_position(&x, (double)i - 0.5);
            svg_line(svg, "grid divider", here, y.from, here, y.to);
        }
    }
    y.logarithmic = y.range.low > 0 && y.range.high > LOGARITHMIC_FROM * y.range.low;
    svg_text(svg, "soft end", STRIP_LEFT - 1.5, (y.from + y.to) / 2, STRIP_LEFT,
             y.logarithmic ? "log scale" : "");
    const double ends[] = {y.range.low, y.range.high};
    for (size_t i = 0; i < (y.range.high > y.range.low ? 2 : 1); i++) {
        double here = axis_position(&y, ends[i]);
        svg_line(svg, "grid", STRIP_LEFT, here, SVG_RIGHT, here);
        svg_text(svg, "soft end", STRIP_LEFT - 1.5, here, STRIP_LEFT,
                 units_format(svg->arena, ends[i], cell->metrics->unit));
    }
    draw_samples(svg, cell, &x, &y, false);
    draw_samples(svg, cell, &x, &y, true);
    svg->y = y.from + 12;
}

bool plot_samples(Plotter *plotter) {
    size_t strips = 0;
    for (const Panel *panel = plotter->panels; panel < plotter->panels + plotter->panel_count; panel++) {
        const char *what =
            arena_printf(plotter->arena, "%s of each repetition", entry_metric(panel->entries)->record->name);
        Svg svg = svg_begin(plotter->arena, plotter_title(plotter, what, panel->name), what);
        svg_text_line(&svg, "soft", panel->name);
        size_t before = strips;
        for (const Entry *entry = panel->entries; entry < panel->entries + panel->count; entry++) {
            if (entry->cell->record->trace_count > 1 &&
                plotter_cap(plotter, strips + 1, MOST_STRIPS) > strips) {
                draw_strip(plotter, &svg, entry);
                strips++;
            }
        }
        if (strips > before) {
            svg_legend(&svg, "stroke dots c0", "M0 0v.1", "timed");
            svg_legend(&svg, "stroke curve c1", "M0-4v8", "warm-up");
            svg_legend(&svg, "stroke grid divider", "M0-8v16", "new round");
            plotter_add(plotter, &svg);
        }
    }
    return strips > 0;
}
