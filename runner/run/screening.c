#include "runner/run/screening.h"

#include "base/text.h"
#include "reports/stats/losers.h"

/* Screening takes this many times fewer repetitions. The least are one warm-up, for what a first call costs,
 * and three repetitions, whose median bears one outlier. */
enum { QUICKENING = 20, LEAST_WARMUP = 1, LEAST_REPETITIONS = 3 };

static size_t quicken(size_t count, size_t least) {
    return count / QUICKENING > least ? count / QUICKENING : count < least ? count : least;
}

Method screening_method(Method method) {
    method.warmup = quicken(method.warmup, LEAST_WARMUP);
    method.until_steady = false;
    method.warmup_s /= QUICKENING;
    method.repetitions = quicken(method.repetitions, LEAST_REPETITIONS);
    method.min_time_s /= QUICKENING;
    return method;
}

/* The living configurations of one product. */
typedef struct {
    CellRecord **cells;
    size_t count;
} Rivals;

/* The rivals of the cell at `*position`, which then moves past its product. There are none for any other
 * level.
 */
static Rivals next_rivals(Arena *arena, const ComparisonRecord *comparison, size_t *position) {
    const char *product = comparison->cells[*position].traits.product;
    Rivals rivals = {0};
    do {
        CellRecord *cell = &comparison->cells[(*position)++];
        if (product && cell_is_alive(cell)) {
            *ARENA_PUSH(arena, rivals.cells, rivals.count) = cell;
        }
    } while (*position < comparison->cell_count &&
             text_equal(comparison->cells[*position].traits.product, product));
    return rivals;
}

/* Chooses the cells for the next round of screening. Configurations are only ever dropped, so once screening
 * has ended for a product it never starts again. */
static bool *choose_cells(Arena *arena, const ActiveComparison *active, size_t round) {
    const ComparisonRecord *comparison = active->record;
    bool *chosen = ARENA_NEW(arena, bool, comparison->cell_count);
    for (size_t position = 0; !active->experiment->method.profile && position < comparison->cell_count;) {
        Rivals rivals = next_rivals(arena, comparison, &position);
        for (size_t i = 0; rivals.count > SCREENING_FEW && i < rivals.count; i++) {
            chosen[rivals.cells[i] - comparison->cells] = rivals.cells[i]->screening.round_count + 1 == round;
        }
    }
    return chosen;
}

void screening_choose(TaskList *list, size_t round) {
    Arena scratch = {0};
    const bool *chosen = NULL;
    for (Task *task = list->tasks; task < list->tasks + list->task_count; task++) {
        if (!chosen || task->active != task[-1].active) {
            arena_clear(&scratch);
            chosen = choose_cells(&scratch, task->active, round);
        }
        task->screens = round <= SCREENING_MAX_ROUNDS && chosen[task->record - task->active->record->cells];
    }
    arena_clear(&scratch);
}

static void drop_losers(Arena *arena, const ActiveComparison *active, Rivals rivals, size_t round,
                        Store *store) {
    Screening *screenings = ARENA_NEW(arena, Screening, rivals.count);
    bool *loses = ARENA_NEW(arena, bool, rivals.count);
    for (size_t i = 0; i < rivals.count; i++) {
        screenings[i] = rivals.cells[i]->screening;
        if (screenings[i].round_count != round) {
            return;
        }
    }
    size_t leader = losers_find(screenings, rivals.count, rivals.cells[0]->metrics->higher_is_better,
                                active->method->tolerance, loses);
    for (size_t i = 0; i < rivals.count; i++) {
        CellRecord *cell = rivals.cells[i];
        if (loses[i] && !cell_is_baseline(active->record, cell)) {
            cell->status = CELL_OK;
            cell->reason = arena_printf(arena, "dropped after %zu quick rounds, as clearly worse than %s",
                                        round, rivals.cells[leader]->level);
            store_queue_cell_status(store, cell);
            cell->reason =
                "dropped"; /* the note dies with the arena, and the round loop needs only its presence */
        }
    }
}

void screening_drop(const ActiveComparison *active, size_t round, Store *store) {
    Arena scratch = {0};
    for (size_t position = 0; round >= SCREENING_MIN_ROUNDS && position < active->record->cell_count;) {
        Rivals rivals = next_rivals(&scratch, active->record, &position);
        if (rivals.count > SCREENING_FEW) {
            drop_losers(&scratch, active, rivals, round, store);
        }
    }
    arena_clear(&scratch);
}
