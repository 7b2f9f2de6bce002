/* Grids of shaded figures: GPUs by NUMA nodes where both vary, and GPUs by their peers. */
#include "base/json.h"
#include "base/text.h"
#include "base/text_set.h"
#include "base/units.h"
#include "model/parameters.h"
#include "reports/analysis/peers.h"
#include "reports/plots/panel.h"
#include "reports/wording/wording.h"

#include <ctype.h>

enum { GRID_LEFT = 20, ROW_PX = 28, MOST_NODES = 8, MOST_LABELLED_PEERS = 8, MOST_PEERS = 72 };

typedef struct {
    const Entry *entry;
    size_t map;
    size_t gpu;
    size_t node;
} Tile;

typedef struct {
    TextSet maps; /* by the other settings */
    TextSet gpus;
    TextSet nodes;
    Tile *tiles;
    size_t count;
} Grid;

static bool add_tile(const Plotter *plotter, Grid *grid, const Entry *entry) {
    Arena *arena = plotter->arena;
    json_t *settings = arena_json(arena, json_object());
    json_object_update(settings, entry->comparison->record->context);
    if (plotter->experiment->record->variable) {
        json_put_text(settings, plotter->experiment->record->variable, entry->cell->record->level);
    }
    const char *gpu = json_text_at(settings, DEVICE_PARAMETER);
    const char *node = json_text_at(settings, NUMA_PARAMETER);
    if (!gpu || !node ||
        !text_equal(entry_metric(entry)->record->unit,
                    entry_metric(plotter->panels->entries)->record->unit)) {
        return false;
    }
    Tile tile = {entry, 0, text_set_add(arena, &grid->gpus, gpu), text_set_add(arena, &grid->nodes, node)};
    json_object_del(settings, DEVICE_PARAMETER);
    json_object_del(settings, NUMA_PARAMETER);
    tile.map = text_set_add(arena, &grid->maps, wording_settings(arena, settings));
    *ARENA_PUSH(arena, grid->tiles, grid->count) = tile;
    return true;
}

static Axis shades_of(Range range, const char *unit) {
    Axis shade = axis_linear(range, unit, 0.08, 0.7);
    /* Shades span at least a quarter of the largest value, so that noise does not look like a pattern. */
    shade.range = (Range){fmin(range.low, range.high - fabs(range.high) / 4), range.high};
    return shade;
}

static void draw_map(Plotter *plotter, const Grid *grid, size_t map, Range range) {
    Arena *arena = plotter->arena;
    const MetricRecord *metric = entry_metric(plotter->panels->entries)->record;
    const char *name = *grid->maps.items[map] ? grid->maps.items[map] : NULL;
    Axis shade = shades_of(range, metric->unit);
    const char *what = arena_printf(arena, "Heat map of %s by GPU and NUMA node", metric->name);
    Svg svg = svg_begin(arena, plotter_title(plotter, what, name),
                        arena_printf(arena, "%s by NUMA node", axis_heading(arena, &shade, metric->name)));
    svg_text_line(&svg, "soft", name);
    double width = (SVG_RIGHT - GRID_LEFT) / (double)grid->nodes.count;
    for (size_t n = 0; n < grid->nodes.count; n++) {
        svg_text(&svg, "middle", GRID_LEFT + ((double)n + 0.5) * width, svg.y + ROW_PX / 2.0, width,
                 arena_printf(arena,
                              grid->nodes.count > 4 || !isdigit((unsigned char)*grid->nodes.items[n])
                                  ? "%s"
                                  : "node %s",
                              grid->nodes.items[n]));
    }
    svg.y += ROW_PX;
    for (size_t g = 0; g < grid->gpus.count; g++) {
        const char *gpu = grid->gpus.items[g];
        svg_text(&svg, "", SVG_LEFT, svg.y + ((double)g + 0.5) * ROW_PX, GRID_LEFT - SVG_LEFT,
                 text_equal(gpu, "cpu") ? gpu : arena_printf(arena, "GPU %s", gpu));
    }
    for (const Tile *tile = grid->tiles; tile < grid->tiles + grid->count; tile++) {
        if (tile->map == map) {
            Estimate estimate = entry_metric(tile->entry)->outcome.estimate;
            double x = GRID_LEFT + (double)tile->node * width;
            double y = svg.y + (double)tile->gpu * ROW_PX;
            svg_box(&svg, "c0", x + 0.2, x + width - 0.2, y + 1, ROW_PX - 2,
                    wording_estimate(arena, NULL, estimate, metric->unit));
            svg_fade(&svg, axis_position(&shade, estimate.value));
            svg_text(&svg, "middle", x + width / 2, y + ROW_PX / 2.0, 20,
                     units_format_number(arena, estimate.value / shade.factor));
        }
    }
    svg.y += (double)grid->gpus.count * ROW_PX;
    plotter_add(plotter, &svg);
}

bool plot_heat_maps(Plotter *plotter) {
    Grid grid = {0};
    Range range = RANGE_EMPTY;
    for (const Panel *panel = plotter->panels; panel && panel < plotter->panels + plotter->panel_count;
         panel++) {
        for (size_t i = 0; i < panel->count; i++) {
            if (!add_tile(plotter, &grid, &panel->entries[i])) {
                return false;
            }
            range_add(&range, entry_metric(&panel->entries[i])->outcome.estimate.value);
        }
    }
    if (grid.gpus.count < 2 || grid.nodes.count < 2 || grid.nodes.count > MOST_NODES) {
        return false;
    }
    for (size_t map = 0; map < grid.maps.count && plotter_has_room(plotter); map++) {
        draw_map(plotter, &grid, map, range);
    }
    return true;
}

/* Without the diagonal, whose copies within a GPU would make all others look alike. */
static Range range_of_peers(const PeerMatrix *matrix) {
    Range range = RANGE_EMPTY;
    for (size_t row = 0; row < matrix->size; row++) {
        for (size_t column = 0; column < matrix->size; column++) {
            if (row != column && !isnan(peer_value(matrix, row, column))) {
                range_add(&range, peer_value(matrix, row, column));
            }
        }
    }
    return range;
}

/* A large matrix labels every few GPUs, and shows its figures only under the pointer. */
static void draw_peers(Plotter *plotter, const PeerMatrix *matrix) {
    Arena *arena = plotter->arena;
    const MetricRecord *metric = matrix->sample->metrics->record;
    size_t size = plotter_cap(plotter, matrix->size, MOST_PEERS);
    size_t step = (size + MOST_LABELLED_PEERS - 1) / MOST_LABELLED_PEERS;
    double width = (SVG_RIGHT - GRID_LEFT) / (double)size;
    double height = ROW_PX / (double)step;
    Axis shade = shades_of(range_of_peers(matrix), metric->unit);
    const char *what = arena_printf(arena, "Heat map of %s between GPUs", metric->name);
    Svg svg = svg_begin(arena, plotter_title(plotter, what, matrix->settings),
                        axis_heading(arena, &shade, metric->name));
    svg_text_line(&svg, "soft", peer_direction(matrix));
    svg_text_line(&svg, "soft", matrix->settings);
    for (size_t i = 0; i < size; i += step) {
        const char *gpu = arena_printf(arena, "%.0f", matrix->gpus[i]);
        svg_text(&svg, "middle", GRID_LEFT + ((double)i + 0.5) * width, svg.y + ROW_PX / 2.0,
                 width * (double)step, gpu);
        svg_text(&svg, "", SVG_LEFT, svg.y + ROW_PX + ((double)i + 0.5) * height, GRID_LEFT - SVG_LEFT,
                 arena_printf(arena, "GPU %s", gpu));
    }
    svg.y += ROW_PX;
    for (size_t i = 0; i < size * size; i++) {
        size_t row = i / size;
        size_t column = i % size;
        double value = peer_value(matrix, row, column);
        if (row == column || isnan(value)) {
            continue;
        }
        const CellResult *cell = peer_cell(matrix, row, column);
        double x = GRID_LEFT + (double)column * width;
        double y = svg.y + (double)row * height;
        svg_box(&svg, "c0", x + width / 50, x + width - width / 50, y + height / ROW_PX,
                height - 2 * height / ROW_PX,
                wording_estimate(arena, peer_name(arena, NULL, &cell->record->traits),
                                 main_outcome(cell)->estimate, metric->unit));
        svg_fade(&svg, axis_position(&shade, value));
        if (step == 1) {
            svg_text(&svg, "middle", x + width / 2, y + height / 2, 20,
                     units_format_number(arena, value / shade.factor));
        }
    }
    svg.y += (double)size * height;
    plotter_add(plotter, &svg);
}

bool plot_peer_maps(Plotter *plotter) {
    PeerMatrices matrices = peer_matrices(plotter->arena, plotter->experiment);
    for (size_t i = 0; i < matrices.count && plotter_has_room(plotter); i++) {
        draw_peers(plotter, &matrices.items[i]);
    }
    return matrices.replace_tables;
}
