#include "reports/sections/timer_remark.h"

#include "base/text.h"
#include "base/units.h"
#include "reports/wording/wording.h"

#include <math.h>

typedef struct {
    size_t asked; /* cells with a figure that asked for CUPTI */
    size_t fell_back;
    const char *cause; /* of the first of those */
    double cost_s;     /* the sum over them */
    double least_share;
    double most_share;
} Fallbacks;

static void add_cell(Arena *arena, const ExperimentRecord *experiment, const CellResult *cell,
                     Fallbacks *all) {
    if (cell->record->traits.timed_by != TIMED_BY_CUPTI || !has_figure(cell)) {
        return;
    }
    all->asked++;
    const char *cause = json_string_value(conditions_last(arena, experiment, cell->record, "timer_fallback"));
    if (!cause) {
        return;
    }
    double cost_s = json_number_value(conditions_last(arena, experiment, cell->record, "event_cost_s"));
    double share = fmin(cost_s / value_with_role(cell, ROLE_EVENT_TIME), 1);
    all->fell_back++;
    all->cause = all->cause ? all->cause : cause;
    all->cost_s += cost_s;
    all->least_share = fmin(all->least_share, share);
    all->most_share = fmax(all->most_share, share);
}

const char *timer_remark(Arena *arena, const ExperimentResult *experiment) {
    Fallbacks all = {.least_share = 1};
    for (size_t c = 0; c < experiment->record->comparison_count; c++) {
        const ComparisonResult *comparison = &experiment->comparisons[c];
        for (size_t i = 0; i < comparison->record->cell_count; i++) {
            add_cell(arena, experiment->record, &comparison->cells[i], &all);
        }
    }
    if (all.fell_back == 0) {
        return NULL;
    }
    const char *least = wording_percent(arena, all.least_share);
    const char *most = wording_percent(arena, all.most_share);
    return arena_printf(
        arena, "Timed by events%s: %s. They read %s for no work, which is %s of the time",
        all.fell_back < all.asked ? arena_printf(arena, " (%zu of %zu cells)", all.fell_back, all.asked) : "",
        text_printable(arena, all.cause), units_format(arena, all.cost_s / (double)all.fell_back, "s"),
        text_equal(least, most) ? most : arena_printf(arena, "%s to %s", least, most));
}
