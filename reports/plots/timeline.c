/* What each stream of a workload did, and when. The cells of a comparison share a time axis. */
#include "base/text.h"
#include "base/units.h"
#include "reports/plots/lanes.h"
#include "reports/plots/panel.h"

enum { MOST_CELLS = 8 };

static const Look look_of_kind[SPAN_KIND_COUNT] = {
    [SPAN_UPLOAD] = LOOK_UPLOAD, [SPAN_COMPUTE] = LOOK_KERNEL, [SPAN_DOWNLOAD] = LOOK_DOWNLOAD};

static double length_of(const Timeline *timeline) {
    double end_s = 0;
    for (size_t i = 0; i < timeline->count; i++) {
        end_s = fmax(end_s, timeline->spans[i].end_s);
    }
    return end_s;
}

/* NAN if the table has none. */
static double time_in_table(const CellResult *cell) {
    return value_with_role(cell, ROLE_TOTAL_TIME);
}

/* How the picture differs from the work that was timed, or NULL. Format 1 kept only the first chunks. */
static const char *caveat_of(Arena *arena, const CellResult *cell) {
    const Timeline *timeline = &cell->record->timeline;
    size_t uploads = 0;
    for (size_t i = 0; i < timeline->count; i++) {
        uploads += timeline->spans[i].kind == SPAN_UPLOAD;
    }
    if (uploads < cell->record->traits.chunks) {
        return arena_printf(arena, "Only the first %zu of %zu chunks were recorded.", uploads,
                            cell->record->traits.chunks);
    }
    double length_s = length_of(timeline);
    double time_s = time_in_table(cell);
    return lanes_disagree(length_s, time_s)
               ? arena_printf(arena,
                              "Not as timed: this pass took %s while it was recorded, and the table has %s.",
                              units_format(arena, length_s, "s"), units_format(arena, time_s, "s"))
               : NULL;
}

static void draw_cell(Svg *svg, const Axis *axis, const CellResult *cell) {
    const Timeline *timeline = &cell->record->timeline;
    Lanes lanes = {.arena = svg->arena, .end_s = length_of(timeline)};
    for (const Span *span = timeline->spans; span < timeline->spans + timeline->count; span++) {
        Lane *lane = lanes_find(&lanes, LANE_OF_STREAM, span->stream);
        lane->name = lane->name ? lane->name : span_stream_name(svg->arena, span);
        double busy_s = isnan(span->busy_s) ? span->end_s - span->start_s : span->busy_s;
        lanes_cover(&lanes, lane, (LaneSpan){look_of_kind[span->kind], span->start_s, span->end_s, busy_s});
    }
    svg_text_line(svg, "strong", caveat_of(svg->arena, cell));
    lanes_draw(svg, axis, &lanes, time_in_table(cell));
}

static void draw_panel(Plotter *plotter, const Panel *panel) {
    const Entry *entries[MOST_CELLS];
    size_t count = 0;
    Range range = RANGE_EMPTY;
    bool includes_waits = false;
    for (const Entry *entry = panel->entries; entry && entry < panel->entries + panel->count; entry++) {
        const Timeline *timeline = &entry->cell->record->timeline;
        if (timeline->count == 0) {
            continue;
        }
        if (!plotter_has_room(plotter) || plotter_cap(plotter, count + 1, MOST_CELLS) == count) {
            break;
        }
        range_add(&range, length_of(timeline));
        range_add(&range, time_in_table(entry->cell));
        includes_waits |= isnan(timeline->spans[0].busy_s);
        entries[count++] = entry;
    }
    if (count == 0) {
        return;
    }
    Arena scratch = {0};
    Axis axis = axis_linear(range, "s", LANES_LEFT, SVG_RIGHT);
    Svg svg = svg_begin(&scratch, plotter_title(plotter, "Timeline of the streams", panel->name),
                        axis_heading(&scratch, &axis, "each stream in one pass, time"));
    svg_text_line(&svg, "soft", panel->name);
    for (size_t i = 0; i < count; i++) {
        svg_text_line(&svg, "", plotter_name(plotter, entries[i]));
        draw_cell(&svg, &axis, entries[i]->cell);
    }
    svg_text_line(&svg, "soft",
                  includes_waits ? "Recorded by events, so a bar includes the wait for its turn" : NULL);
    lanes_legend(&svg);
    plotter_add(plotter, &svg);
    arena_clear(&scratch);
}

/* Only the first cause is told: it is nearly always that of all cells. */
static void tell_missing(Plotter *plotter) {
    const char *cause = NULL;
    size_t missing = 0;
    for (const Panel *panel = plotter->panels; panel < plotter->panels + plotter->panel_count; panel++) {
        for (const Entry *entry = panel->entries; entry < panel->entries + panel->count; entry++) {
            const CellRecord *cell = entry->cell->record;
            if (cell->traits.chunks > 0 && cell->timeline.count == 0) {
                missing++;
                cause = cause ? cause
                              : json_string_value(conditions_last(plotter->arena, plotter->experiment->record,
                                                                  cell, "no_timeline"));
            }
        }
    }
    if (cause) {
        document_add(plotter->document, BLOCK_PARAGRAPH,
                     arena_printf(plotter->arena, "No timeline for %zu cell%s: %s.", missing,
                                  text_plural(missing), cause));
    }
}

bool plot_timelines(Plotter *plotter) {
    for (size_t p = 0; p < plotter->panel_count; p++) {
        draw_panel(plotter, &plotter->panels[p]);
    }
    tell_missing(plotter);
    return plotter->figures > 0;
}
