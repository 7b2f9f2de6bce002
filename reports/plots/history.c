/* Each cell over the runs of its scenario on one host. Runs stand at equal distances, oldest first. */
#include "base/clock.h"
#include "base/text.h"
#include "base/text_set.h"
#include "reports/analysis/walk.h"
#include "reports/plots/chart.h"
#include "reports/plots/plots.h"
#include "reports/plots/svg.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_CHARTS = 48 };

/* The cells of one comparison. */
typedef struct {
    const char *subject;
    TextSet keys;
    ChartLine *lines;
    size_t count;
} Group;

/* The runs of one scenario on one host. */
typedef struct {
    const RunRecord *first;
    const RunRecord *last;
    size_t run_count;
    const char *driver; /* the last that is known */
    ChartEvent *events;
    size_t event_count;
    TextSet keys;
    Group *groups;
    size_t count;
} History;

static void add_run(Arena *arena, History *history, const RunRecord *run) {
    const char *driver = run->machine->driver;
    if (driver && history->driver && !text_equal(driver, history->driver)) {
        *ARENA_PUSH(arena, history->events, history->event_count) =
            (ChartEvent){(double)history->run_count + 0.5,
                         arena_printf(arena, "driver %s to %s", history->driver, driver)};
    }
    history->driver = driver ? driver : history->driver;
    history->first = history->first ? history->first : run;
    history->last = run;
    history->run_count++;
}

/* A cell whose parameters, program or metric changed starts a new line. */
static void add_cell(Arena *arena, const History *history, Group *group, const CellResult *cell) {
    const CellRecord *record = cell->record;
    json_t *identity =
        arena_json(arena, json_pack("[s?sO?O?ss]", record->level, record->workload, record->params,
                                    record->definition, record->metrics->name, record->metrics->unit));
    char *key = json_dumps(identity, JSON_SORT_KEYS);
    size_t index = text_set_add(arena, &group->keys, key);
    free(key);
    if (index == group->count) {
        ARENA_PUSH(arena, group->lines, group->count)->name = record->level;
    }
    ChartLine *line = &group->lines[index];
    *ARENA_PUSH(arena, line->points, line->count) = (ChartPoint){
        (double)history->run_count, arena_printf(arena, "%" PRId64, history->last->id), cell->metrics};
}

static void add_comparison(Arena *arena, History *history, const Stop *stop) {
    const char *subject = stop->experiment->name;
    subject = stop->result.context ? text_append(arena, subject, ", ", stop->result.context) : subject;
    size_t index = text_set_add(arena, &history->keys, subject);
    if (index == history->count) {
        ARENA_PUSH(arena, history->groups, history->count)->subject = subject;
    }
    for (size_t i = 0; i < stop->result.record->cell_count; i++) {
        if (has_full_figure(&stop->result.cells[i])) {
            add_cell(arena, history, &history->groups[index], &stop->result.cells[i]);
        }
    }
}

static const char *unit_of(const ChartLine *line) {
    return line->points->metric->record->unit;
}

/* Appends charts of the group's lines that have several points. */
static void plan_charts(Arena *arena, const History *history, const Group *group, Chart **charts,
                        size_t *count) {
    Chart *chart = NULL;
    for (size_t i = 0; i < group->count; i++) {
        const ChartLine *line = &group->lines[i];
        if (line->count < 2) {
            continue;
        }
        if (!chart || chart->line_count == SVG_SERIES || !text_equal(unit_of(line), unit_of(chart->lines))) {
            chart = ARENA_PUSH(arena, *charts, *count);
            *chart =
                (Chart){.title = arena_printf(arena, "%s over %zu runs", group->subject, history->run_count),
                        .subject = group->subject,
                        .x_name = "run",
                        .events = history->events,
                        .event_count = history->event_count};
        }
        *ARENA_PUSH(arena, chart->lines, chart->line_count) = *line;
    }
}

static void add_history(Document *document, const char *name, const History *history) {
    Arena *arena = document->arena;
    Chart *charts = NULL;
    size_t count = 0;
    for (size_t g = 0; g < history->count; g++) {
        plan_charts(arena, history, &history->groups[g], &charts, &count);
    }
    if (count == 0) {
        return;
    }
    DOCUMENT_PRINTF(document, BLOCK_SECTION, "History of %s", name);
    DOCUMENT_PRINTF(document, BLOCK_PARAGRAPH, "%zu runs, from %s to %s.%s", history->run_count,
                    clock_format_date(arena, history->first->started_s),
                    clock_format_date(arena, history->last->started_s),
                    count > MOST_CHARTS ? " There is too much to plot: only the first part is drawn." : "");
    document_set_subject(document, (FigureSubject){.scenario = "history",
                                                   .caption = arena_printf(arena, "History of %s", name)});
    for (size_t i = 0; i < count && i < MOST_CHARTS; i++) {
        chart_add(document, &charts[i]);
    }
}

/* A merged database does not number its runs by their age. */
static int oldest_first(const void *a, const void *b) {
    const RunRecord *left = a;
    const RunRecord *right = b;
    if (left->started_s < right->started_s || left->started_s > right->started_s) {
        return left->started_s < right->started_s ? -1 : 1;
    }
    return (left->id > right->id) - (left->id < right->id);
}

void plots_add_history(Document *document, const RunRecord *runs, size_t run_count) {
    Arena *arena = document->arena;
    RunRecord *sorted = memcpy(ARENA_NEW(arena, RunRecord, run_count), runs, run_count * sizeof *runs);
    qsort(sorted, run_count, sizeof *sorted, oldest_first);
    TextSet names = {0};
    History *histories = ARENA_EMPTY(arena, History);
    size_t count = 0;
    for (const RunRecord *run = sorted; run < sorted + run_count; run++) {
        size_t stop_count = 0;
        const Stop *stops = run->origin ? NULL : walk_run(arena, run, &stop_count);
        for (size_t i = 0; i < stop_count; i++) {
            size_t index = text_set_add(arena, &names,
                                        arena_printf(arena, "%s on %s", stops[i].scenario->name,
                                                     run->host ? run->host : "an unknown host"));
            History *history = index == count ? ARENA_PUSH(arena, histories, count) : &histories[index];
            if (history->last != run) {
                add_run(arena, history, run);
            }
            add_comparison(arena, history, &stops[i]);
        }
    }
    for (size_t i = 0; i < count; i++) {
        add_history(document, names.items[i], &histories[i]);
    }
}
