/* A curve for each comparison whose levels are amounts. */
#include "base/text.h"
#include "reports/answers/sweep.h"
#include "reports/plots/chart.h"
#include "reports/plots/panel.h"

enum { FEWEST_POINTS = 3 };

/* Returns false unless every level is an amount. */
static bool make_line(const Plotter *plotter, const Panel *panel, ChartLine *line) {
    *line = (ChartLine){panel->name, ARENA_NEW(plotter->arena, ChartPoint, panel->count), panel->count};
    for (size_t i = 0; i < panel->count; i++) {
        const Entry *entry = &panel->entries[i];
        line->points[i] = (ChartPoint){.label = entry->label, .metric = entry_metric(entry)};
        if (!sweep_amount(plotter->experiment->record->variable, entry->label, &line->points[i].x)) {
            return false;
        }
    }
    return !sweep_has_versions(plotter->arena, panel->entries->comparison->record);
}

bool plot_curves(Plotter *plotter) {
    const char *variable = plotter->experiment->record->variable;
    ChartLine *lines = ARENA_NEW(plotter->arena, ChartLine, plotter->panel_count);
    bool long_enough = false;
    for (size_t p = 0; p < plotter->panel_count; p++) {
        if (!make_line(plotter, &plotter->panels[p], &lines[p])) {
            return false;
        }
        long_enough |= lines[p].count >= FEWEST_POINTS;
    }
    for (size_t p = 0; long_enough && p < plotter->panel_count && plotter_has_room(plotter);) {
        const MetricRecord *metric = lines[p].points->metric->record;
        const char *what = arena_printf(plotter->arena, "Curves of %s over %s", metric->name, variable);
        Chart chart = {.title = plotter_title(plotter, what, NULL),
                       .x_name = variable,
                       .may_be_logarithmic = true,
                       .lines = &lines[p]};
        for (; p < plotter->panel_count && chart.line_count < SVG_SERIES &&
               text_equal(lines[p].points->metric->record->unit, metric->unit);
             p++) {
            chart.line_count++;
        }
        chart_add(plotter->document, &chart);
        plotter->figures++;
    }
    return long_enough;
}
