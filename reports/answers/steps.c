/* Answers on levels that have an order. */
#include "base/text.h"
#include "reports/answers/sentences.h"
#include "reports/wording/wording.h"

#include <math.h>

/* Against the level before; NULL without a verdict. */
static const char *step_remark(Arena *arena, const CellResult *cell) {
    const char *factor = gap_factor(arena, cell);
    switch (main_outcome(cell)->verdict) {
    case VERDICT_BETTER:
        return factor ? arena_printf(arena, "gains %s×", factor) : "better";
    case VERDICT_WORSE:
        return factor ? gap_behind(arena, cell) : "worse";
    case VERDICT_SAME:
        return "a tie";
    case VERDICT_UNCLEAR:
        return "no clear change";
    default:
        return NULL;
    }
}

static void put_each_step(Telling *telling, Cells steps) {
    telling_start(telling, "step by step: ");
    for (size_t i = 0; i < steps.count; i++) {
        const CellResult *cell = steps.items[i];
        const char *remark = step_remark(telling->arena, cell);
        telling_put(telling, i > 0 ? ", " : "");
        telling_name(telling, cell);
        telling_put(telling, " at ");
        telling_figure(telling, cell);
        if (i == 0 || i + 1 == steps.count) {
            telling_aside(telling, (Cells){&cell, 1}, remark);
        } else if (remark) {
            PUT(telling, " (%s)", remark);
        }
    }
}

static double step_size(const CellResult *cell) {
    const LevelOutcome *outcome = main_outcome(cell);
    return !verdict_is_difference(outcome->verdict)
               ? -1
               : fabs(outcome->geometric ? log(outcome->change.value) : outcome->change.value);
}

/* The two ends, and the two largest steps between them. */
static void put_largest_steps(Telling *telling, Cells steps) {
    const CellResult *largest[2] = {NULL};
    for (size_t i = 0; i < steps.count; i++) {
        const CellResult *cell = steps.items[i];
        if (!largest[0] || step_size(cell) > step_size(largest[0])) {
            largest[1] = largest[0];
            largest[0] = cell;
        } else if (!largest[1] || step_size(cell) > step_size(largest[1])) {
            largest[1] = cell;
        }
    }
    telling_start(telling, "step by step from ");
    telling_figure(telling, steps.items[0]);
    telling_put(telling, " to ");
    telling_result(telling, steps.items[steps.count - 1], NULL);
    for (size_t i = 0; i < COUNT_OF(largest) && largest[i] && step_size(largest[i]) >= 0; i++) {
        telling_put(telling, i == 0 ? "; the largest changes come from " : " and ");
        telling_name(telling, largest[i]);
        PUT(telling, " (%s)", step_remark(telling->arena, largest[i]));
    }
}

void say_steps(Telling *telling, const ComparisonResult *comparison) {
    static const size_t most_steps[] = {
        [DETAIL_FULL] = 12, [DETAIL_BRIEF] = 8, [DETAIL_LEAST] = 3, [DETAIL_BARE] = 3};
    Cells steps = measured_cells(telling->arena, comparison);
    if (steps.count > 0) {
        (steps.count > most_steps[telling->detail] ? put_largest_steps : put_each_step)(telling, steps);
        telling_put(telling, ".");
    }
}

/* A rate has levelled off if doubling the size gains little. A narrower stretch cannot show that. */
static void say_plateau(Telling *telling, const Sweep *sweep) {
    const Traits *first = &sweep->first->record->traits;
    const Traits *last = &sweep->last->record->traits;
    if (!sweep->to_largest || !first->size_bytes || !wording_is_rate(main_metric(sweep->peak)->unit) ||
        !text_equal(first->parameters[ASPECT_SIZE], telling->experiment->variable)) {
        return;
    }
    if (sweep->first == sweep->last) {
        telling_start(telling, "larger sizes may reach more.");
    } else if (last->size_bytes / 2 >= first->size_bytes && telling->detail == DETAIL_FULL) {
        telling_start(telling, "so it levels off at about ");
        telling_figure(telling, sweep->peak);
        telling_put(telling, ".");
    }
}

static void put_stretch(Telling *telling, const Sweep *sweep) {
    if (sweep->first == sweep->last) {
        telling_put(telling, ", at ");
        telling_name(telling, sweep->peak);
        return;
    }
    PUT(telling, ", and within %d%% of that ", SWEEP_NEAR_PEAK_PERCENT);
    if (sweep->from_smallest && sweep->to_largest) {
        telling_put(telling, "at every level");
        return;
    }
    telling_put(telling, sweep->from_smallest ? "up to " : "from ");
    telling_name(telling, sweep->from_smallest ? sweep->last : sweep->first);
    if (sweep->to_largest) {
        telling_put(telling, " on");
    } else if (!sweep->from_smallest) {
        telling_put(telling, " to ");
        telling_name(telling, sweep->last);
    }
}

/* This describes the figures, and is no test between the levels. */
void say_sweep(Telling *telling, const ComparisonResult *comparison, const Sweep *sweep) {
    const CellResult *lowest = NULL;
    const CellResult *highest = NULL;
    extreme_cells(measured_cells(telling->arena, comparison), &lowest, &highest);
    const CellResult *worst = main_metric(lowest)->higher_is_better ? lowest : highest;
    telling_start(telling, arena_printf(telling->arena, "the measured %s is at best ",
                                        metric_in_words(telling->arena, worst)));
    telling->said_metric = true;
    telling_result(telling, sweep->peak, NULL);
    put_stretch(telling, sweep);
    telling_put(telling, ".");
    if (sweep->rival_count > 0) {
        telling_start(telling, arena_printf(telling->arena, "it is also within %d%% of that at ",
                                            SWEEP_NEAR_PEAK_PERCENT));
        telling_names(telling, (Cells){sweep->rivals, sweep->rival_count}, "and");
        telling_put(telling, ".");
    } else {
        say_plateau(telling, sweep);
    }
    if (!(sweep->from_smallest && sweep->to_largest) && telling->detail != DETAIL_BARE) {
        telling_start(telling, "at ");
        telling_name(telling, worst);
        telling_put(telling, " it is ");
        telling_figure(telling, worst);
        telling_put(telling, ".");
    }
}
