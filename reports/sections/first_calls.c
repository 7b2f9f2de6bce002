#include "reports/sections/first_calls.h"

#include "base/text.h"
#include "base/text_set.h"
#include "base/units.h"
#include "reports/wording/wording.h"

#include <math.h>

const char *first_calls_remark(Arena *arena, const ExperimentResult *experiment) {
    const ExperimentRecord *record = experiment->record;
    TextSet levels = {0};
    double *longest_s = ARENA_EMPTY(arena, double);
    size_t count = 0;
    for (size_t c = 0; c < record->comparison_count; c++) {
        const ComparisonResult *comparison = &experiment->comparisons[c];
        for (const CellResult *cell = comparison->cells;
             cell < comparison->cells + comparison->record->cell_count; cell++) {
            if (has_figure(cell) && cell_metric(cell->record, ROLE_FIRST_CALL)) {
                size_t index = text_set_add(arena, &levels, cell->record->level ? cell->record->level : "");
                if (index == count) {
                    *ARENA_PUSH(arena, longest_s, count) = 0;
                }
                longest_s[index] = fmax(longest_s[index], value_with_role(cell, ROLE_FIRST_CALL));
            }
        }
    }
    const char **entries = ARENA_NEW(arena, const char *, count);
    for (size_t i = 0; i < count; i++) {
        entries[i] = arena_printf(arena, "%s%s%s", units_format(arena, longest_s[i], "s"),
                                  *levels.items[i] ? " for " : "", levels.items[i]);
    }
    return count == 0 ? NULL
                      : arena_printf(arena, "First call, which compiles and is not counted: %s%s",
                                     record->comparison_count > 1 ? "up to " : "",
                                     text_printable(arena, wording_list(arena, entries, count)));
}
