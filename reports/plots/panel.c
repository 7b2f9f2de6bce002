#include "reports/plots/panel.h"

#include "base/text.h"
#include "base/units.h"
#include "reports/wording/wording.h"

size_t plotter_cap(Plotter *plotter, size_t count, size_t most) {
    plotter->is_cut |= count > most;
    return count > most ? most : count;
}

bool plotter_has_room(Plotter *plotter) {
    plotter->incomplete |= plotter->figures >= PLOT_MOST_FIGURES;
    return plotter->figures < PLOT_MOST_FIGURES;
}

void plotter_add(Plotter *plotter, Svg *svg) {
    svg_text_line(svg, "strong", plotter->is_cut ? "There is more: only the first part is drawn." : NULL);
    plotter->is_cut = false;
    svg_end(svg, plotter->document);
    plotter->figures++;
}

const char *plotter_name(const Plotter *plotter, const Entry *entry) {
    const char *level = entry->cell->record->level;
    bool is_level = level && entry->label != entry->comparison->context;
    return is_level ? wording_setting(plotter->arena, plotter->experiment->record->variable, level)
                    : entry->label;
}

const char *plotter_title(const Plotter *plotter, const char *what, const char *panel_name) {
    const char *title = arena_printf(plotter->arena, "%s in %s", what, plotter->experiment->record->name);
    return panel_name ? text_append(plotter->arena, title, ", with ", panel_name) : title;
}

void plot_legend_limit(Svg *svg, Range limits, const char *unit) {
    const char *value = limits.low == limits.high ? units_format(svg->arena, limits.low, unit) : NULL;
    svg_legend(svg, "stroke limit", "M-7 0h14",
               value ? text_append(svg->arena, "limit", ", ", value) : "limit");
}
