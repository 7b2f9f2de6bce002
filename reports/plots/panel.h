/* What the kinds of plot share. Each kind is a file of this folder. */
#pragma once

#include "reports/analysis/analysis.h"
#include "reports/document/document.h"
#include "reports/plots/axis.h"

enum { PLOT_MOST_FIGURES = 12, PLOT_MOST_ROWS = 48 };

typedef struct {
    const char *label;
    const CellResult *cell; /* has a figure */
    const ComparisonResult *comparison;
} Entry;

/* Cells that belong side by side: those of a comparison, or all of an experiment that has one in each.
 * Their main metrics have one unit. */
typedef struct {
    const char *name; /* or NULL */
    Entry *entries;
    size_t count; /* from 1 */
} Panel;

typedef struct {
    Document *document;
    Arena *arena;
    const ExperimentResult *experiment;
    Panel *panels;
    size_t panel_count; /* from 1 */
    size_t figures;     /* of the kind being drawn */
    bool is_cut;        /* whether the figure being drawn leaves something out */
    bool incomplete;    /* whether figures were left out */
} Plotter;

static inline const MetricResult *entry_metric(const Entry *entry) {
    return &entry->cell->metrics[0];
}

/* Whether there is room for another figure of this kind. */
bool plotter_has_room(Plotter *plotter);

/* `count`, or `most` if that is fewer, in which case the next figure that is added says so. */
size_t plotter_cap(Plotter *plotter, size_t count, size_t most);

void plotter_add(Plotter *plotter, Svg *svg);

/* An entry's label where it stands alone: "streams=4". */
const char *plotter_name(const Plotter *plotter, const Entry *entry);

/* "Bar chart of bandwidth in pinning, with direction=h2d". `panel_name` may be NULL. */
const char *plotter_title(const Plotter *plotter, const char *what, const char *panel_name);

/* Explains the dashed line, with its value if all `limits` are one. */
void plot_legend_limit(Svg *svg, Range limits, const char *unit);

/* Each returns whether it drew anything. */
bool plot_peer_maps(Plotter *plotter); /* true only if the maps hold every figure */
bool plot_heat_maps(Plotter *plotter);
bool plot_curves(Plotter *plotter);
bool plot_bars(Plotter *plotter);
bool plot_rooflines(Plotter *plotter);
bool plot_timelines(Plotter *plotter);
bool plot_stages(Plotter *plotter);
bool plot_samples(Plotter *plotter);
