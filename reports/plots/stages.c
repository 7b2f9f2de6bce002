/* Where each cell's time goes. Every bar has the full width, so that a short one can be read beside a
 * long one, and stages are numbered as well as coloured. */
#include "base/text.h"
#include "base/text_set.h"
#include "base/units.h"
#include "reports/plots/panel.h"
#include "reports/wording/wording.h"

enum { BAR_PX = 18, NARROWEST_NUMBER = 4, NARROWEST_SHARE = 22 };

typedef struct {
    TextSet names;
    const char **styles; /* for each name */
    size_t others;       /* how many are no copies */
} Key;

/* Copies have the colours that they have in a timeline, which no other stage gets. A cell's first copy is its
 * upload. */
static size_t look_up(Arena *arena, Key *key, Stages stages, size_t index) {
    static const char *const other_colours[] = {"c1", "c3", "c5", "c4", "baseline"};
    const MetricRecord *stage = stages.items[index]->record;
    size_t count = key->names.count;
    size_t number = text_set_add(arena, &key->names, stage->name);
    if (number == count) {
        bool follows_copy = false;
        for (size_t i = 0; i < index; i++) {
            follows_copy |= stages.items[i]->record->traits.role == ROLE_COPY_STAGE;
        }
        const char *colour = stage->traits.role != ROLE_COPY_STAGE
                                 ? other_colours[key->others++ % COUNT_OF(other_colours)]
                             : follows_copy ? "download"
                                            : "upload";
        *ARENA_PUSH(arena, key->styles, count) = arena_printf(arena, "tile light %s", colour);
    }
    return number;
}

static bool took_time(const MetricResult *stage) {
    return stage->outcome.estimate.value > 0;
}

static void draw_cell(const Plotter *plotter, Svg *svg, const Entry *entry, Stages stages, Key *key) {
    Arena *arena = svg->arena;
    double total_s = 0;
    for (size_t i = 0; i < stages.count; i++) {
        total_s += took_time(stages.items[i]) ? stages.items[i]->outcome.estimate.value : 0;
    }
    svg_text(svg, "", SVG_LEFT, svg->y + 12, 74, plotter_name(plotter, entry));
    svg_text(svg, "end", SVG_RIGHT, svg->y + 12, 20, units_format(arena, total_s, "s"));
    svg->y += 22;
    double x = SVG_LEFT;
    for (size_t i = 0; i < stages.count; i++) {
        const MetricResult *stage = stages.items[i];
        if (!took_time(stage)) {
            continue;
        }
        size_t number = look_up(arena, key, stages, i);
        double share = stage->outcome.estimate.value / total_s;
        double width = share * (SVG_RIGHT - SVG_LEFT);
        svg_box(svg, key->styles[number], x, x + width, svg->y, BAR_PX,
                wording_estimate(arena, stage->record->name, stage->outcome.estimate, stage->record->unit));
        if (width >= NARROWEST_NUMBER) {
            const char *label = arena_printf(arena, "%zu", number + 1);
            svg_text(svg, "middle", x + width / 2, svg->y + BAR_PX / 2.0, NARROWEST_SHARE,
                     width < NARROWEST_SHARE
                         ? label
                         : text_append(arena, label, ": ", wording_percent(arena, share)));
        }
        x += width;
    }
    svg->y += BAR_PX + 4;
}

bool plot_stages(Plotter *plotter) {
    Arena *arena = plotter->arena;
    Svg svg = svg_begin(arena, plotter_title(plotter, "Stacked bars of the time of each stage", NULL),
                        "each stage's share, and their sum");
    Key key = {.styles = ARENA_EMPTY(arena, const char *)};
    size_t rows = 0;
    for (const Panel *panel = plotter->panels; panel && panel < plotter->panels + plotter->panel_count;
         panel++) {
        const char *name = panel->name;
        for (const Entry *entry = panel->entries; entry && entry < panel->entries + panel->count; entry++) {
            Stages stages = stages_of(arena, entry->cell);
            if (stages.count > 0 && plotter_cap(plotter, rows + 1, PLOT_MOST_ROWS) > rows) {
                svg_text_line(&svg, "soft", name);
                name = NULL;
                draw_cell(plotter, &svg, entry, stages, &key);
                rows++;
            }
        }
    }
    svg.y += 4;
    for (size_t i = 0; i < key.names.count; i++) {
        svg_legend(&svg, key.styles[i], "M-6-5h12v10h-12z",
                   arena_printf(arena, "%zu %s", i + 1, key.names.items[i]));
    }
    if (key.names.count > 0) {
        plotter_add(plotter, &svg);
    }
    return key.names.count > 0;
}
