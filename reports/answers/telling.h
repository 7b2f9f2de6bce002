/* Builds an answer from left to right. It remembers what it has said, so that a variable and "of the
 * limit" are spelled out only the first time. */
#pragma once

#include "reports/analysis/analysis.h"

typedef enum {
    DETAIL_FULL,  /* under a table */
    DETAIL_BRIEF, /* in a summary */
    DETAIL_LEAST, /* in a summary that is short of room */
    DETAIL_BARE,  /* where an answer would otherwise be left out: the lead with its figure, and the caveats */
} Detail;

typedef struct {
    const CellResult **items;
    size_t count;
} Cells;

/* The first three members are set by the caller. */
typedef struct {
    Arena *arena;
    const ExperimentRecord *experiment;
    Detail detail;
    const char *text; /* NULL until something is said */

    bool leaders_only; /* of a ranking, whose ratio to the baseline then stands for the rest */
    bool said_variable;
    bool said_metric;
    double told_limit;        /* that of the last share, or 0 */
    const char *last_meaning; /* in this sentence */
} Telling;

/* Adds the text as it is. */
#define PUT(telling, ...) telling_put(telling, arena_printf((telling)->arena, __VA_ARGS__))
void telling_put(Telling *telling, const char *text);

/* Starts a sentence or, after its context, goes on with it. `words` get a capital where they need one, and
 * may be "" before a name. */
void telling_start(Telling *telling, const char *words);

/* What stands before the item at `index` of a list: nothing, a comma or "and". */
void telling_separate(Telling *telling, size_t index, size_t count);

/* "host to GPU", "pinned memory", "stride=2". */
void telling_name(Telling *telling, const CellResult *cell);
void telling_names(Telling *telling, Cells cells, const char *conjunction);

/* "host to GPU, size=1MiB", or NULL without `for_each`. */
const char *context_in_words(Arena *arena, const ComparisonResult *comparison);

/* The same as an adverb: "from host to GPU with size=1MiB". */
const char *context_as_phrase(Arena *arena, const ComparisonResult *comparison);

/* The main metric's name, with blanks for its underscores. */
const char *metric_in_words(Arena *arena, const CellResult *cell);

/* The main figure, with the metric's name where the unit does not tell what it is. */
void telling_figure(Telling *telling, const CellResult *cell);

/* "50.1 to 51.2 GB/s" or, with `each` and few cells, "51.2, 50.1 and 50.7 GB/s". */
void telling_figures(Telling *telling, Cells cells, bool each);

/* " (87% of the limit, REMARK)", with whatever there is to say of the cells. `remark` may be NULL. */
void telling_aside(Telling *telling, Cells cells, const char *remark);

/* The figure and its aside. */
void telling_result(Telling *telling, const CellResult *cell, const char *remark);

static inline const MetricRecord *main_metric(const CellResult *cell) {
    return cell->record->metrics;
}

static inline double main_value(const CellResult *cell) {
    return main_outcome(cell)->estimate.value;
}

static inline bool has_better_figure(const CellResult *cell, const CellResult *other) {
    return main_metric(cell)->higher_is_better ? main_value(cell) > main_value(other)
                                               : main_value(cell) < main_value(other);
}

/* Whether the better figure is the faster one. */
bool measures_speed(const CellResult *cell);

/* " reaches ", " take " or " has ", between `count` names and their figures. */
const char *verb_for(const CellResult *cell, size_t count);

static inline const char *superlative(const CellResult *cell) {
    return measures_speed(cell) ? "fastest" : "best";
}

/* The ratio that the table shows for a cell that is better or worse than its baseline, as a factor of at
 * least 1; NULL if there is none that means anything. */
const char *gap_factor(Arena *arena, const CellResult *cell);

/* For the worse of that cell and its baseline: "2.00× slower", "3.10 times as much"; or NULL. */
const char *gap_behind(Arena *arena, const CellResult *cell);

/* The comparison's cells that have a figure. */
Cells measured_cells(Arena *arena, const ComparisonResult *comparison);

/* The cells with the lowest and the highest figure. There must be one. */
void extreme_cells(Cells cells, const CellResult **lowest, const CellResult **highest);
