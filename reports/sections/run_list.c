#include "reports/sections/run_list.h"

#include "base/clock.h"
#include "reports/claims/expectations.h"
#include "reports/findings/findings.h"
#include "reports/sections/overview.h"

#include <inttypes.h>

static const char *add_count(Arena *arena, const char *list, size_t count, const char *noun,
                             const char *state) {
    return count ? text_append(arena, list, ", ",
                               arena_printf(arena, "%zu %s%s%s", count, noun, text_plural(count), state))
                 : list;
}

static const char *troubles_of(Arena *arena, const RunRecord *run, bool is_behind) {
    Arena scratch = {0};
    Findings findings = findings_of_run(&scratch, analyse_run(&scratch, run));
    Checks checks = expectations_check(&scratch, run);
    size_t alarms = 0;
    size_t unmet = 0;
    for (size_t i = 0; i < findings.count; i++) {
        alarms += findings.items[i].severity == SEVERITY_ALARM;
    }
    for (size_t i = 0; i < checks.count; i++) {
        unmet += check_is_unmet(&checks.items[i]);
    }
    arena_clear(&scratch);
    CellCounts cells = overview_count_cells(run);
    const char *list = is_behind ? "behind its peers" : NULL;
    list = run->status == RUN_DONE ? list : text_append(arena, list, ", ", run_status_names[run->status]);
    list = add_count(arena, list, alarms, "alarm", "");
    list = add_count(arena, list, unmet, "check", " not met");
    list = add_count(arena, list, cells.of[CELL_FAILED], "cell", " failed");
    return add_count(arena, list, cells.of[CELL_SKIPPED], "cell", " skipped");
}

size_t *run_list_add(Document *document, const RunRecord *runs, size_t run_count,
                     const size_t *fleet_alarms) {
    Arena *arena = document->arena;
    document_add(document, BLOCK_SECTION, "Runs");
    document_add_table(document, "lllll");
    DOCUMENT_ROW(document, "run", "GPU", "host", "started", "needs a look");
    for (size_t r = 0; r < run_count; r++) {
        const RunRecord *run = &runs[r];
        DOCUMENT_ROW(document,
                     arena_printf(arena, "%" PRId64 ": %s", run->id, overview_scenarios(arena, run, 1)),
                     overview_gpus(arena, run, 1), run->host, clock_format_date(arena, run->started_s),
                     troubles_of(arena, run, fleet_alarms[r] != 0));
    }
    size_t *links = ARENA_NEW(arena, size_t, 1 + run_count);
    document->blocks[document->count - 1].table.links = links;
    return links + 1;
}
