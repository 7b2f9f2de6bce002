#include "reports/sections/remarks.h"

#include "base/json.h"
#include "base/text.h"
#include "base/text_set.h"
#include "base/units.h"
#include "reports/sections/first_calls.h"
#include "reports/sections/timer_remark.h"
#include "reports/wording/wording.h"

#include <math.h>

/* The remark on one cell reads "<heading> (<which cells>): <body>". Without a body there is none. */
typedef struct {
    const char *heading;
    const char *body;
} Remark;

typedef struct {
    const ExperimentRecord *experiment;
    const ComparisonResult *comparison;
    const CellResult *cell;
} Place;

typedef struct {
    Remark remark;
    Place *places;
    size_t count;
} Topic;

static const char *changes_between(Arena *arena, json_t *before, json_t *after) {
    const char *changes = NULL;
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(after, key, value) {
        if (!json_equal(value, json_object_get(before, key))) {
            changes = text_append(arena, changes, ", ",
                                  arena_printf(arena, "%s=%s", key, json_display(arena, value)));
        }
    }
    json_object_foreach(before, key, value) {
        if (!json_object_get(after, key)) {
            changes = text_append(arena, changes, ", ", arena_printf(arena, "%s not set", key));
        }
    }
    return changes;
}

static bool has_further_key(json_t *one, const json_t *other) {
    const char *key = NULL;
    const json_t *value = NULL;
    json_object_foreach(one, key, value) {
        if (!json_object_get(other, key)) {
            return true;
        }
    }
    return false;
}

/* Where each has keys that the other lacks, the two are set up in different ways, and a list of changes would
 * only be longer than the level's own settings. */
static Remark on_differences(Arena *arena, Place place) {
    const CellResult *cell = place.cell;
    if (place.comparison->measured == 0 || !cell->record->differs || cell->record->traits.product) {
        return (Remark){0};
    }
    json_t *before = cell->baseline ? cell->baseline->record->differs : NULL;
    json_t *after = cell->record->differs;
    return !cell->baseline || (has_further_key(before, after) && has_further_key(after, before))
               ? (Remark){"Settings", wording_settings(arena, after)}
               : (Remark){"Changed", changes_between(arena, before, after)};
}

/* A parameter that two cells leave at `auto` may still differ between them, and is then a second variable.
 * Each round records the value that was used, as a condition with the parameter's name. The grid is left out,
 * because it follows from the other settings. */
static Remark on_automatic(Arena *arena, Place place) {
    if (!place.cell->baseline || !has_figure(place.cell->baseline)) {
        return (Remark){0};
    }
    const CellRecord *cell = place.cell->record;
    const CellRecord *baseline = place.cell->baseline->record;
    json_t *before = NULL;
    json_t *after = NULL;
    const char *changes = NULL;
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(cell->params, key, value) {
        if (text_equal(json_string_value(value), "auto") &&
            text_equal(json_text_at(baseline->params, key), "auto") &&
            !text_equal(key, cell->traits.parameters[ASPECT_GRID])) {
            before = before ? before : cell_conditions(baseline, 0);
            after = after ? after : cell_conditions(cell, 0);
            const json_t *was = json_object_get(before, key);
            const json_t *is = json_object_get(after, key);
            if (was && is && !json_equal(was, is)) {
                changes = text_append(arena, changes, ", ",
                                      arena_printf(arena, "%s=%s", key, json_display(arena, is)));
            }
        }
    }
    json_decref(before);
    json_decref(after);
    return (Remark){"Also changed by auto", changes};
}

/* The trait spares the search through the conditions of all other cells. */
static Remark on_checking(Arena *arena, Place place) {
    const CellRecord *cell = place.cell->record;
    const json_t *cause =
        cell->traits.checks_baseline ? conditions_last(arena, place.experiment, cell, "not_compared") : NULL;
    return (Remark){"Results not checked against the baseline's", json_string_value(cause)};
}

static Remark on_warnings(Arena *arena, Place place) {
    return (Remark){"Warning", warnings_joined(arena, place.cell, "message", ". Also, ")};
}

static Remark on_launching(Arena *arena, Place place) {
    bool is_bound = is_bound_by_launching(place.cell);
    return (Remark){
        "Bound by Python",
        arena_text(arena, is_bound ? "a call keeps the host for longer than the GPU, so a loop of calls "
                                     "would leave the GPU waiting. wall_time includes that"
                                   : NULL)};
}

static Remark on_counters(Arena *arena, Place place) {
    const CellRecord *cell = place.cell->record;
    const json_t *cause =
        cell_metric(cell, ROLE_SM_USE) ? conditions_last(arena, place.experiment, cell, "no_counters") : NULL;
    return (Remark){"No counters", json_string_value(cause)};
}

static bool read_interleaving(const CellRecord *cell, size_t round, Interleaving *interleaving) {
    json_t *conditions = cell_conditions(cell, round);
    bool is_known = interleaving_read(conditions, interleaving);
    json_decref(conditions);
    return is_known;
}

/* A comparison only ever goes from slices to blocks. A dropped cell had neither, and goes with its baseline.
 */
static Remark on_interleaving(Arena *arena, Place place) {
    const CellResult *cell = cell_was_dropped(place.cell->record) ? place.cell->baseline : place.cell;
    size_t rounds = cell ? cell_round_count(place.experiment, cell->record) : 0;
    Interleaving first;
    Interleaving last;
    if (rounds == 0 || !read_interleaving(cell->record, 0, &first)) {
        return (Remark){0};
    }
    if (first.in_slices && read_interleaving(cell->record, rounds - 1, &last) && !last.in_slices) {
        return (Remark){"In slices, then in blocks", ground_text(last.ground)};
    }
    const char *ground = ground_text(first.ground);
    if (first.in_slices && first.ground == GROUND_CARRY_OVER) {
        ground = arena_printf(arena, "%s, but %s; check with `interleave: blocks`", ground_text(GROUND_ASKED),
                              ground);
    }
    return (Remark){first.in_slices ? "In slices" : "In blocks", ground};
}

static Remark on_planning(Arena *arena, Place place) {
    return (Remark){"Note", arena_text(arena, place.comparison->record->note)};
}

/* A roofline covers memory and compute, so it is told whichever metric is the main one. */
static const MetricResult *limited_metric(const CellResult *cell) {
    const MetricResult *rate = metric_with_role(cell, ROLE_FLOP_RATE);
    return rate->record ? rate : cell->metrics;
}

static Remark on_boost(Arena *arena, Place place) {
    const MetricResult *rate = metric_with_role(place.cell, ROLE_FLOP_RATE);
    bool passes = rate->share > 1 && rate->limit == rate->record->traits.roofline.compute_peak;
    return (Remark){
        "Over 100%",
        arena_text(
            arena,
            passes
                ? "the card ran faster than its boost clock, or fewer operations were done than are counted"
                : NULL)};
}

static Remark on_limit(Arena *arena, Place place) {
    const MetricResult *result = limited_metric(place.cell);
    const MetricRecord *metric = result->record;
    if (isnan(result->limit) && !result->above_limit) {
        return (Remark){"No limit", metric->limit_note};
    }
    const char *limit = units_format(arena, metric->limit, metric->unit);
    limit = metric->limit_note ? arena_printf(arena, "%s, %s", limit, metric->limit_note) : limit;
    if (result->above_limit) {
        return (Remark){
            "No share",
            arena_printf(arena, "the value is above the limit, which does not hold here: %s", limit)};
    }
    return (Remark){"Limit", limit};
}

static Remark on_assumed_link(Arena *arena, Place place) {
    const Judged *judged = metric_with_role(place.cell, ROLE_BANDWIDTH)->judged;
    if (!judged || !judged->range.is_assumed || judged->range.generation == 0) {
        return (Remark){0};
    }
    return (Remark){"Normal range",
                    arena_printf(arena, "for the card's own PCIe %d x%d; its slot may have less",
                                 judged->range.generation, judged->range.width)};
}

static Remark on_disturbance(Arena *arena, Place place) {
    const CellRecord *cell = place.cell->record;
    if (!cell->disturbed_rounds) {
        return (Remark){0};
    }
    const char *causes = disturbance_text(arena, cell->disturbance);
    size_t rounds = main_outcome(place.cell)->estimate.rounds;
    return (Remark){"Disturbed",
                    arena_printf(arena, "%s, in %zu of %zu round%s; the figures include %s",
                                 causes ? causes : "cause unknown", cell->disturbed_rounds, rounds,
                                 text_plural(rounds), cell->disturbed_rounds == 1 ? "it" : "them")};
}

/* Only the verdict allows for the number of levels, for rounding, and for noise with two peaks. */
static Remark on_unclear(Arena *arena, Place place) {
    const LevelOutcome *outcome = main_outcome(place.cell);
    if (outcome->verdict != VERDICT_UNCLEAR || !(outcome->relative.low > 0 || outcome->relative.high < 0)) {
        return (Remark){0};
    }
    const char *cause = outcome->unresolved ? "rounding alone can make such a gap"
                        : place.comparison->measured > 2
                            ? arena_printf(arena, "among %zu levels, such a gap can still come by chance",
                                           place.comparison->measured)
                            : "rounds that jump between two modes can make such a gap by chance";
    return (Remark){"Unclear",
                    arena_printf(arena, "the interval excludes %d, but %s", outcome->geometric, cause)};
}

static Remark on_status(Arena *arena, Place place) {
    const CellRecord *cell = place.cell->record;
    const char *reason = arena_text(arena, cell->reason ? cell->reason : "no reason was recorded");
    const Remark remarks[] = {[CELL_PENDING] = {"Pending", "no round has finished"},
                              [CELL_OK] = {0},
                              [CELL_SKIPPED] = {"Skipped", reason},
                              [CELL_FAILED] = {"Failed", reason}};
    return remarks[cell->status];
}

typedef Remark RemarkSource(Arena *arena, Place place);

static const struct {
    RemarkSource *source;
    bool needs_figure; /* the remark is about figures, so cells without one do not count */
} sources[] = {
    {on_warnings, .needs_figure = true},     {on_differences, .needs_figure = false},
    {on_automatic, .needs_figure = true},    {on_checking, .needs_figure = true},
    {on_planning, .needs_figure = true},     {on_limit, .needs_figure = true},
    {on_assumed_link, .needs_figure = true}, {on_boost, .needs_figure = true},
    {on_disturbance, .needs_figure = true},  {on_counters, .needs_figure = true},
    {on_launching, .needs_figure = true},    {on_interleaving, .needs_figure = true},
    {on_unclear, .needs_figure = true},      {on_status, .needs_figure = false},
};

/* The levels and the contexts that some cells have. */
typedef struct {
    TextSet levels;
    TextSet contexts;
    size_t cells;
} Extent;

static void extent_add(Arena *arena, Extent *extent, Place place) {
    text_set_add(arena, &extent->levels, place.cell->record->level);
    text_set_add(arena, &extent->contexts, place.comparison->context);
    extent->cells++;
}

/* Names a topic's cells as briefly as is exact, or gives NULL for all. */
static const char *name_cells(Arena *arena, const Topic *topic, const Extent *all) {
    if (topic->count == all->cells) {
        return NULL;
    }
    Extent own = {0};
    const char **names = ARENA_NEW(arena, const char *, topic->count);
    for (size_t i = 0; i < topic->count; i++) {
        Place place = topic->places[i];
        extent_add(arena, &own, place);
        names[i] = arena_printf(arena, "%s at %s", place.cell->record->level ? place.cell->record->level : "",
                                place.comparison->context ? place.comparison->context : "");
    }
    if (own.levels.count * own.contexts.count != own.cells) {
        return text_printable(arena, wording_list(arena, names, topic->count));
    }
    const char *levels = wording_list(arena, own.levels.items, own.levels.count);
    const char *contexts = wording_list(arena, own.contexts.items, own.contexts.count);
    if (own.contexts.count == all->contexts.count) {
        return levels;
    }
    return own.levels.count == all->levels.count ? contexts
                                                 : arena_printf(arena, "%s at %s", levels, contexts);
}

typedef struct {
    const char **items;
    size_t count;
} Lines;

static void add_remarks(Arena *arena, const ExperimentResult *experiment, RemarkSource *source,
                        bool needs_figure, Lines *lines) {
    Extent all = {0};
    TextSet texts = {0};
    Topic *topics = ARENA_EMPTY(arena, Topic);
    size_t topic_count = 0;
    for (size_t c = 0; c < experiment->record->comparison_count; c++) {
        const ComparisonResult *comparison = &experiment->comparisons[c];
        for (size_t i = 0; i < comparison->record->cell_count; i++) {
            Place place = {experiment->record, comparison, &comparison->cells[i]};
            if (needs_figure && !has_figure(place.cell)) {
                continue;
            }
            extent_add(arena, &all, place);
            Remark remark = source(arena, place);
            if (!remark.body) {
                continue;
            }
            size_t index =
                text_set_add(arena, &texts, arena_printf(arena, "%s %s", remark.heading, remark.body));
            if (index == topic_count) {
                ARENA_PUSH(arena, topics, topic_count)->remark = remark;
            }
            *ARENA_PUSH(arena, topics[index].places, topics[index].count) = place;
        }
    }
    for (size_t t = 0; t < topic_count; t++) {
        const char *cells = name_cells(arena, &topics[t], &all);
        const char *heading = topics[t].remark.heading;
        heading = cells ? arena_printf(arena, "%s (%s)", heading, cells) : heading;
        *ARENA_PUSH(arena, lines->items, lines->count) =
            arena_printf(arena, "%s: %s", heading, text_printable(arena, topics[t].remark.body));
    }
}

const char *const *remarks_on(Arena *arena, const ExperimentResult *experiment) {
    Lines lines = {0};
    for (size_t i = 0; i < COUNT_OF(sources); i++) {
        add_remarks(arena, experiment, sources[i].source, sources[i].needs_figure, &lines);
    }
    const char *on_all[] = {timer_remark(arena, experiment), first_calls_remark(arena, experiment)};
    for (size_t i = 0; i < COUNT_OF(on_all); i++) {
        if (on_all[i]) {
            *ARENA_PUSH(arena, lines.items, lines.count) = on_all[i];
        }
    }
    *ARENA_PUSH(arena, lines.items, lines.count) = NULL;
    return lines.items;
}
