#include "reports/plots/plots.h"

#include "base/text.h"
#include "reports/plots/panel.h"
#include "reports/sections/results_table.h"
#include "reports/wording/wording.h"

static void add_entry(Plotter *plotter, const char *name, bool starts_panel, Entry entry) {
    Panel *panel = starts_panel ? NULL : &plotter->panels[plotter->panel_count - 1];
    if (!panel ||
        !text_equal(entry_metric(panel->entries)->record->unit, entry_metric(&entry)->record->unit)) {
        panel = ARENA_PUSH(plotter->arena, plotter->panels, plotter->panel_count);
        panel->name = name;
    }
    *ARENA_PUSH(plotter->arena, panel->entries, panel->count) = entry;
}

static Plotter make_plotter(Document *document, const ExperimentResult *experiment) {
    Plotter plotter = {.document = document, .arena = document->arena, .experiment = experiment};
    bool merged = results_share_a_table(experiment);
    bool starts_panel = true;
    for (size_t c = 0; c < experiment->record->comparison_count; c++) {
        const ComparisonResult *comparison = &experiment->comparisons[c];
        starts_panel |= !merged;
        for (size_t i = 0; i < comparison->record->cell_count; i++) {
            const CellResult *cell = &comparison->cells[i];
            const char *label =
                merged && comparison->context
                    ? comparison->context
                    : wording_level(document->arena, experiment->record->variable, cell->record->level);
            if (has_figure(cell)) {
                add_entry(&plotter, merged ? NULL : comparison->context, starts_panel,
                          (Entry){label ? label : cell->record->workload, cell, comparison});
                starts_panel = false;
            }
        }
    }
    return plotter;
}

static bool draw(Plotter *plotter, bool (*kind)(Plotter *plotter)) {
    plotter->figures = 0;
    bool drew = plotter->panel_count > 0 && kind(plotter);
    plotter->incomplete |= plotter->is_cut;
    plotter->is_cut = false;
    return drew;
}

static void admit_gaps(const Plotter *plotter) {
    if (plotter->incomplete) {
        document_add(plotter->document, BLOCK_PARAGRAPH,
                     "There is too much to plot: only the first part is drawn.");
    }
}

void plots_add(Document *document, const ExperimentResult *experiment) {
    Plotter plotter = make_plotter(document, experiment);
    /* Each comparison has finalists of its own, so they make neither a grid nor a curve. */
    bool tuned = false;
    for (size_t c = 0; c < experiment->record->comparison_count; c++) {
        tuned |= experiment->comparisons[c].tuned;
    }
    if (tuned || (!draw(&plotter, plot_peer_maps) && !draw(&plotter, plot_heat_maps) &&
                  !draw(&plotter, plot_curves))) {
        draw(&plotter, plot_bars);
    }
    draw(&plotter, plot_rooflines);
    draw(&plotter, plot_timelines);
    draw(&plotter, plot_stages);
    admit_gaps(&plotter);
}

void plots_add_samples(Document *document, const ExperimentResult *experiment) {
    Plotter plotter = make_plotter(document, experiment);
    document_add(document, BLOCK_FOLD, "Samples in the order of time");
    draw(&plotter, plot_samples);
    admit_gaps(&plotter);
    document_end_fold(document);
}
