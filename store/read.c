/* Reads runs, and reduces their samples to a value for each round. Nothing in the file is trusted. */
#include "base/text_set.h"
#include "store/traces.h"
#include "store/tree.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

extern const char store_sql_count_rounds_sql[], store_sql_read_measurements_sql[],
    store_sql_read_values_sql[], store_sql_list_runs_sql[], store_sql_read_timeline_sql[];

enum {
    MAX_EMPTY_ROUNDS = 1000, /* how far an experiment's last round may lie past its count of measurements */
    MAX_ROUND_VALUES = 1 << 25, /* metrics times rounds in one run: 256 MiB */
};

/* The timed samples of one metric in one cell. */
typedef struct {
    double *values;
    size_t count;
} Samples;

typedef struct {
    MetricRecord *metric;
    Grain grain;
    size_t kind; /* the same for metrics of one name and unit */
} MetricGrain;

/* What is known of the resolution of an experiment's metrics, while its cells are read. */
typedef struct {
    Arena arena;
    TextSet kinds;
    MetricGrain *items;
    size_t count;
} Grains;

typedef struct {
    Store *store;
    Arena *arena;
    const Method *method; /* of the experiment being read */
    size_t round_values_left;
    Arena scratch;      /* of the cell being read */
    Samples *samples;   /* for each of its metrics */
    size_t round_count; /* likewise its own */
    Grains grains;
} Reader;

static void keep_grain(Grains *grains, MetricRecord *metric, Samples samples) {
    const char *kind = arena_printf(&grains->arena, "%s\n%s", metric->name, metric->unit);
    *ARENA_PUSH(&grains->arena, grains->items, grains->count) =
        (MetricGrain){metric, metric_grain(metric, samples.values, samples.count),
                      text_set_add(&grains->arena, &grains->kinds, kind)};
}

static void settle_resolutions(Grains *grains) {
    SharedGrain *shared = ARENA_NEW(&grains->arena, SharedGrain, grains->kinds.count);
    for (size_t i = 0; i < grains->count; i++) {
        grain_share(&shared[grains->items[i].kind], grains->items[i].grain);
    }
    for (size_t i = 0; i < grains->count; i++) {
        const MetricGrain *item = &grains->items[i];
        item->metric->resolution = resolution_of(item->grain, shared[item->kind]);
    }
    arena_clear(&grains->arena);
    *grains = (Grains){0};
}

/* The query sorts by the metric's id, and ids rise with the metric's position in its cell. */
static void read_values(Reader *reader, CellRecord *cell, size_t round, int64_t measurement, int64_t warmups,
                        const json_t *slice_sizes) {
    Store *store = reader->store;
    sqlite3_stmt *row = database_statement_for(store, store_sql_read_values_sql, measurement);

    bool at_row = database_step(store, row);
    for (size_t m = 0; m < cell->metric_count; m++) {
        MetricRecord *metric = &cell->metrics[m];
        Samples *samples = &reader->samples[m];
        size_t earlier = samples->count;
        for (; at_row && sqlite3_column_int64(row, 0) == metric->id; at_row = database_step(store, row)) {
            double value = database_number(row, 1);
            if (!isfinite(value)) {
                database_damaged(store, "a value is not a finite number");
            }
            bool warmup = sqlite3_column_int64(row, 2) <= warmups;
            if (!warmup) {
                *ARENA_PUSH(&reader->scratch, samples->values, samples->count) = value;
            }
            if (m == 0) {
                *ARENA_PUSH(reader->arena, cell->trace, cell->trace_count) =
                    (Sample){database_number(row, 3), value, (uint32_t)round, warmup};
            }
        }
        if (slice_sizes && samples->count > earlier) {
            metric->slices =
                metric->slices ? metric->slices : ARENA_NEW(reader->arena, Slices, reader->round_count);
            metric->slices[round - 1] =
                slices_cut(reader->arena, slice_sizes, samples->values + earlier, samples->count - earlier);
        }
        if (samples->count > earlier) {
            metric->rounds[round - 1] =
                round_value(reader->method, metric, samples->values + earlier, samples->count - earlier);
        }
        metric->samples = samples->count;
    }
    if (at_row) {
        database_damaged(store, "a value belongs to no metric of its cell");
    }
}

static void make_room_for_rounds(Reader *reader, MetricRecord *metric, size_t round_count) {
    if (round_count > reader->round_values_left) {
        database_fail(reader->store, "the run is too large to read: its metrics times its rounds pass %d",
                      MAX_ROUND_VALUES);
        return;
    }
    reader->round_values_left -= round_count;
    metric->rounds = ARENA_NEW(reader->arena, double, round_count);
    for (size_t i = 0; i < round_count; i++) {
        metric->rounds[i] = (double)NAN;
    }
}

static void read_timeline(Reader *reader, CellRecord *cell) {
    Store *store = reader->store;
    sqlite3_stmt *row = database_statement_for(store, store_sql_read_timeline_sql, cell->id);
    while (database_step(store, row)) {
        *ARENA_PUSH(reader->arena, cell->timeline.spans, cell->timeline.count) =
            (Span){.stream = (size_t)sqlite3_column_int64(row, 2),
                   .kind = (SpanKind)database_status(store, row, 3, span_kind_names),
                   .start_s = database_number(row, 4),
                   .end_s = database_number(row, 5),
                   .busy_s = database_number(row, 6)};
    }
}

/* The sizes of a round's slices, or NULL. The text is searched first, because parsing it is slow. */
static const json_t *slice_sizes(Reader *reader, const char *conditions) {
    bool pairs = reader->method->summary != SUMMARY_BEST && conditions &&
                 strstr(conditions, "\"" SLICES_CONDITION "\":");
    return pairs ? json_object_get(arena_json(&reader->scratch, json_loads(conditions, 0, NULL)),
                                   SLICES_CONDITION)
                 : NULL;
}

/* Reads either the rounds of screening, which the file counts down from -1, or the others. */
static void read_rounds(Reader *reader, CellRecord *cell, size_t round_count, bool screening) {
    Store *store = reader->store;
    for (size_t m = 0; m < cell->metric_count; m++) {
        make_room_for_rounds(reader, &cell->metrics[m], round_count);
    }
    reader->round_count = round_count;
    cell->conditions = ARENA_NEW(reader->arena, const char *, store->failed ? 0 : round_count);
    sqlite3_stmt *row = database_statement_for(store, store_sql_read_measurements_sql, cell->id);
    while (database_step(store, row)) {
        int64_t round = sqlite3_column_int64(row, 1);
        if (cell->traits.product && (round < 0) != screening) {
            continue;
        }
        round = screening && round >= -SCREENING_MAX_ROUNDS ? -round : round;
        if (round < 1 || round > (int64_t)round_count) {
            database_damaged(store, "a round's number is out of range");
            return;
        }
        const Disturbance *disturbance =
            database_struct(store, &reader->scratch, row, 3, &disturbance_mapping);
        if (disturbance) {
            cell->disturbed_rounds++;
            cell->slowed_rounds += (disturbance->causes & CAUSE_BIT(CAUSE_HARDWARE_SLOWDOWN)) != 0;
            disturbance_add(&cell->disturbance, *disturbance);
        }
        cell->conditions[round - 1] = database_text(reader->arena, row, 4);
        read_values(reader, cell, (size_t)round, sqlite3_column_int64(row, 0), sqlite3_column_int64(row, 2),
                    slice_sizes(reader, cell->conditions[round - 1]));
    }
}

/* Reads the rounds of screening into a copy of the cell, so that they fill only `screening` and stay out of
 * the cell's own rounds. */
static void read_screening(const Reader *reader, CellRecord *cell) {
    Arena arena = {0};
    Reader own = {reader->store, &arena, reader->method, .round_values_left = reader->round_values_left,
                  .samples = ARENA_NEW(&arena, Samples, cell->metric_count)};
    CellRecord stand_in = *cell;
    stand_in.metrics = memcpy(ARENA_NEW(&arena, MetricRecord, cell->metric_count), cell->metrics,
                              cell->metric_count * sizeof(MetricRecord));
    read_rounds(&own, &stand_in, SCREENING_MAX_ROUNDS, true);
    Screening *screening = &cell->screening;
    for (size_t r = 0;
         !reader->store->failed && r < SCREENING_MAX_ROUNDS && !isnan(stand_in.metrics->rounds[r]); r++) {
        screening->rounds[screening->round_count++] = stand_in.metrics->rounds[r];
    }
    screening->conditions = screening->round_count ? arena_text(reader->arena, stand_in.conditions[0]) : NULL;
    arena_clear(&own.scratch);
    arena_clear(&arena);
}

static void read_cell(Reader *reader, CellRecord *cell, size_t round_count) {
    if (cell->traits.product && !reader->store->failed) {
        read_screening(reader, cell);
    }
    reader->samples = ARENA_NEW(&reader->scratch, Samples, cell->metric_count);
    read_rounds(reader, cell, round_count, cell_was_dropped(cell));
    for (size_t m = 0; m < cell->metric_count; m++) {
        if (reader->samples[m].count > 0 && cell->status == CELL_OK && !reader->store->failed) {
            keep_grain(&reader->grains, &cell->metrics[m], reader->samples[m]);
        }
    }
    arena_clear(&reader->scratch);
    read_timeline(reader, cell);
    cell->program_trace = traces_read_summary(reader->store, cell->id, reader->arena);
}

static size_t count_rounds(Store *store, const ExperimentRecord *experiment) {
    sqlite3_stmt *row = database_statement_for(store, store_sql_count_rounds_sql, experiment->id);
    if (!database_step(store, row)) {
        return 0;
    }
    int64_t last_round = sqlite3_column_int64(row, 0);
    if (last_round < 0 || last_round > sqlite3_column_int64(row, 1) + MAX_EMPTY_ROUNDS) {
        database_damaged(store, "a round's number is out of range");
        return 0;
    }
    return (size_t)last_round;
}

static void read_experiment(Reader *reader, ExperimentRecord *experiment) {
    Store *store = reader->store;
    reader->method = &experiment->method;
    experiment->round_count = count_rounds(store, experiment);
    for (size_t c = 0; c < experiment->comparison_count; c++) {
        ComparisonRecord *comparison = &experiment->comparisons[c];
        if (comparison->cell_count == 0) {
            database_damaged(store, "a comparison has no cell");
        }
        for (size_t i = 0; i < comparison->cell_count && !store->failed; i++) {
            CellRecord *cell = &comparison->cells[i];
            if (cell->metric_count == 0) {
                database_damaged(store, "a cell has no metric");
            } else if (cell->baseline != NO_BASELINE && cell->baseline >= comparison->cell_count) {
                database_damaged(store, "a cell's baseline does not exist");
            }
            read_cell(reader, cell, experiment->round_count);
        }
    }
    settle_resolutions(&reader->grains);
}

static void drop_superseded(ScenarioRecord *scenario) {
    size_t experiments_kept = 0;
    for (size_t e = 0; e < scenario->experiment_count; e++) {
        ExperimentRecord experiment = scenario->experiments[e];
        size_t kept = 0;
        for (size_t c = 0; c < experiment.comparison_count; c++) {
            const ComparisonRecord *comparison = &experiment.comparisons[c];
            bool superseded = false;
            for (size_t i = 0; i < comparison->cell_count; i++) {
                superseded = superseded || comparison->cells[i].status == CELL_SUPERSEDED;
            }
            if (!superseded) {
                experiment.comparisons[kept++] = *comparison;
            }
        }
        if (kept > 0 || experiment.comparison_count == 0) {
            experiment.comparison_count = kept;
            scenario->experiments[experiments_kept++] = experiment;
        }
    }
    scenario->experiment_count = experiments_kept;
}

static void add_probes(Arena *arena, RunRecord *run, const ScenarioRecord *scenario) {
    if (!run->probes) {
        RunRecord *probes = ARENA_NEW(arena, RunRecord, 1);
        *probes = *run;
        probes->scenarios = NULL;
        probes->scenario_count = 0;
        run->probes = probes;
    }
    *ARENA_PUSH(arena, run->probes->scenarios, run->probes->scenario_count) = *scenario;
}

bool store_read_run(Store *store, int64_t id, Arena *arena, RunRecord *run, Error *error) {
    database_begin(store, false);
    const RunRecord *stored = tree_read(store, id, arena);
    if (stored) {
        *run = *stored;
        Reader reader = {.store = store, .arena = arena, .round_values_left = MAX_ROUND_VALUES};
        run->scenario_count = 0;
        for (size_t s = 0; s < stored->scenario_count; s++) {
            ScenarioRecord scenario = stored->scenarios[s];
            for (size_t e = 0; e < scenario.experiment_count; e++) {
                read_experiment(&reader, &scenario.experiments[e]);
            }
            drop_superseded(&scenario);
            if (scenario_holds_probes(&scenario)) {
                add_probes(arena, run, &scenario);
            } else if (scenario.experiment_count > 0 || stored->scenarios[s].experiment_count == 0) {
                run->scenarios[run->scenario_count++] = scenario;
            }
        }
    } else if (id == STORE_LATEST_RUN) {
        database_fail(store, "the database holds no runs; `gpuexp run` adds one");
    } else {
        database_fail(store, "there is no run %" PRId64 "; `gpuexp runs` lists them", id);
    }
    return database_end(store, error);
}

bool store_read_traces(Store *store, Arena *arena, const RunRecord *run, Error *error) {
    size_t count = 0;
    CellRecord **cells = run_cells(arena, run, &count);
    database_begin(store, false);
    for (size_t i = 0; i < count; i++) {
        if (cells[i]->program_trace) {
            traces_read_lists(store, cells[i]->id, arena, cells[i]->program_trace);
        }
    }
    return database_end(store, error);
}

bool store_list_runs(Store *store, Arena *arena, RunSummary **runs, size_t *count, Error *error) {
    enum { FIRST_COUNT_COLUMN = 7, UUID_COLUMN = 11, BATCH_COLUMN = 12 };
    *runs = NULL;
    *count = 0;
    database_begin(store, false);
    sqlite3_stmt *row = database_statement(store, store_sql_list_runs_sql);
    while (database_step(store, row)) {
        RunSummary *run = ARENA_PUSH(arena, *runs, *count);
        *run = (RunSummary){.id = sqlite3_column_int64(row, 0),
                            .host = database_text(arena, row, 1),
                            .gpu = database_text(arena, row, 2),
                            .scenarios = database_text(arena, row, 3),
                            .started_s = database_number(row, 4),
                            .finished_s = database_number(row, 5),
                            .status = (RunStatus)database_status(store, row, 6, run_status_names),
                            .uuid = database_text(arena, row, UUID_COLUMN),
                            .batch = database_struct(store, arena, row, BATCH_COLUMN, &batch_mapping)};
        for (size_t status = 0; status < COUNT_OF(run->cells); status++) {
            run->cells[status] = (size_t)sqlite3_column_int64(row, FIRST_COUNT_COLUMN + (int)status);
        }
    }
    return database_end(store, error);
}
