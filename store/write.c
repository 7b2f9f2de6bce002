/* Adds runs, and queues and commits what they measure. */
#include "store/traces.h"
#include "store/tree.h"

#include <math.h>
#include <string.h>

extern const char store_sql_new_uuid_sql[], store_sql_add_measurement_sql[], store_sql_add_value_sql[];
extern const char store_sql_mark_cell_measured_sql[], store_sql_set_cell_status_sql[],
    store_sql_set_run_status_sql[];
extern const char store_sql_rewind_cell_sql[], store_sql_supersede_comparison_sql[], store_sql_add_span_sql[];

typedef struct Change {
    void (*write)(Store *store, const struct Change *change);
    int64_t id; /* of the cell, the comparison or the run */
    const char *status;
    const char *reason;
    const char *traits;
    double finished_s;
    const char *machine;
    const char *batch;

    MeasurementRecord measurement; /* only its numbers and spans; the members below stand for the rest */
    const char *conditions;
    const char *disturbed; /* in words, for the `samples` view */
    const char *disturbance;

    int64_t *metric_ids;
    size_t metric_count;
} Change;

static void write_values(Store *store, const Change *change, int64_t measurement_id) {
    const MeasurementRecord *measurement = &change->measurement;
    for (size_t m = 0; m < change->metric_count; m++) {
        for (size_t r = 0; r < measurement->count; r++) {
            double value = measurement->values[r * change->metric_count + m];
            if (!isfinite(value)) {
                continue;
            }
            sqlite3_stmt *statement = database_statement_for(store, store_sql_add_value_sql, measurement_id);
            sqlite3_bind_int64(statement, 2, change->metric_ids[m]);
            sqlite3_bind_int64(statement, 3, (int64_t)r + 1);
            sqlite3_bind_double(statement, 4, measurement->started_s[r]);
            sqlite3_bind_double(statement, 5, value);
            database_step(store, statement);
        }
    }
}

static void write_spans(Store *store, const Timeline *timeline, int64_t measurement_id) {
    for (size_t i = 0; i < timeline->count; i++) {
        const Span *span = &timeline->spans[i];
        sqlite3_stmt *statement = database_statement_for(store, store_sql_add_span_sql, measurement_id);
        sqlite3_bind_int64(statement, 2, (int64_t)i + 1);
        sqlite3_bind_int64(statement, 3, (int64_t)span->stream);
        database_bind_text(store, statement, 4, span_kind_names[span->kind]);
        sqlite3_bind_double(statement, 5, span->start_s);
        sqlite3_bind_double(statement, 6, span->end_s);
        sqlite3_bind_double(statement, 7, span->busy_s);
        database_step(store, statement);
    }
}

static void write_measurement(Store *store, const Change *change) {
    sqlite3_stmt *statement = database_statement_for(store, store_sql_add_measurement_sql, change->id);
    int64_t round = (int64_t)change->measurement.round;
    sqlite3_bind_int64(statement, 2, change->measurement.screening ? -round : round);
    sqlite3_bind_int64(statement, 3, (int64_t)change->measurement.position);
    sqlite3_bind_int64(statement, 4, (int64_t)change->measurement.warmup);
    database_bind_text(store, statement, 5, change->conditions);
    database_bind_text(store, statement, 6, change->disturbed);
    database_bind_text(store, statement, 7, change->disturbance);
    database_step(store, statement);
    int64_t id = sqlite3_last_insert_rowid(store->connection);
    write_values(store, change, id);
    write_spans(store, &change->measurement.timeline, id);
    if (!change->measurement.screening) {
        database_step(store, database_statement_for(store, store_sql_mark_cell_measured_sql, change->id));
    }
}

static void write_cell_status(Store *store, const Change *change) {
    sqlite3_stmt *statement = database_statement_for(store, store_sql_set_cell_status_sql, change->id);
    database_bind_text(store, statement, 2, change->status);
    database_bind_text(store, statement, 3, change->reason);
    database_bind_text(store, statement, 4, change->traits);
    database_step(store, statement);
}

static void write_run_status(Store *store, const Change *change) {
    sqlite3_stmt *statement = database_statement_for(store, store_sql_set_run_status_sql, change->id);
    database_bind_text(store, statement, 2, change->status);
    sqlite3_bind_double(statement, 3, change->finished_s);
    database_bind_text(store, statement, 4, change->machine);
    database_bind_text(store, statement, 5, change->batch);
    database_step(store, statement);
}

static void write_rewind(Store *store, const Change *change) {
    database_script_for(store, store_sql_rewind_cell_sql, change->id, (int64_t)change->measurement.round);
}

static void write_superseded(Store *store, const Change *change) {
    database_step(store, database_statement_for(store, store_sql_supersede_comparison_sql, change->id));
}

static void enqueue(Store *store, Change change) {
    *ARENA_PUSH(&store->queue_arena, store->queue, store->queue_count) = change;
}

static void *copy_items(Arena *arena, const void *items, size_t count, size_t item_bytes) {
    return count ? memcpy(arena_alloc(arena, count, item_bytes), items, count * item_bytes) : NULL;
}

void store_queue_measurement(Store *store, const MeasurementRecord *measurement) {
    Arena *arena = &store->queue_arena;
    const CellRecord *cell = measurement->cell;
    const Timeline *timeline = &measurement->timeline;
    const Disturbance *disturbance = measurement->disturbance.causes ? &measurement->disturbance : NULL;
    Change change = {
        .write = write_measurement,
        .id = cell->id,
        .measurement = {.round = measurement->round,
                        .screening = measurement->screening,
                        .position = measurement->position,
                        .timeline = {copy_items(arena, timeline->spans, timeline->count, sizeof(Span)),
                                     timeline->count},
                        .warmup = measurement->warmup,
                        .count = measurement->count,
                        .started_s =
                            copy_items(arena, measurement->started_s, measurement->count, sizeof(double)),
                        .values = copy_items(arena, measurement->values,
                                             measurement->count * cell->metric_count, sizeof(double))},
        .conditions = database_json_text(arena, json_incref((json_t *)measurement->conditions)),
        .disturbed = disturbance_text(arena, measurement->disturbance),
        .disturbance = database_json_text(arena, mapping_to_json(&disturbance_mapping, disturbance)),
        .metric_ids = ARENA_NEW(arena, int64_t, cell->metric_count),
        .metric_count = cell->metric_count,
    };
    for (size_t i = 0; i < cell->metric_count; i++) {
        change.metric_ids[i] = cell->metrics[i].id;
    }
    enqueue(store, change);
}

void store_queue_cell_status(Store *store, const CellRecord *cell) {
    enqueue(store, (Change){.write = write_cell_status,
                            .id = cell->id,
                            .status = cell_status_names[cell->status],
                            .reason = arena_text(&store->queue_arena, cell->reason),
                            .traits = database_json_text(&store->queue_arena,
                                                         mapping_to_json(&traits_mapping, &cell->traits))});
}

void store_queue_run_status(Store *store, const RunRecord *run) {
    enqueue(store, (Change){.write = write_run_status,
                            .id = run->id,
                            .status = run_status_names[run->status],
                            .finished_s = run->finished_s,
                            .machine = database_json_text(
                                &store->queue_arena, mapping_to_json(&machine_facts_mapping, run->machine)),
                            .batch = database_json_text(&store->queue_arena,
                                                        mapping_to_json(&batch_mapping, run->batch))});
}

void store_queue_rewind(Store *store, const CellRecord *cell, size_t rounds) {
    enqueue(store, (Change){.write = write_rewind, .id = cell->id, .measurement.round = rounds});
}

void store_queue_superseded(Store *store, const ComparisonRecord *comparison) {
    enqueue(store, (Change){.write = write_superseded, .id = comparison->id});
}

static void begin_with_queue(Store *store) {
    database_begin(store, true);
    for (size_t i = 0; i < store->queue_count && !store->failed; i++) {
        store->queue[i].write(store, &store->queue[i]);
    }
}

static bool end_with_queue(Store *store, Error *error) {
    if (!database_end(store, error)) {
        return false;
    }
    arena_clear(&store->queue_arena);
    store->queue = NULL;
    store->queue_count = 0;
    return true;
}

bool store_commit(Store *store, Error *error) {
    if (store->queue_count == 0) {
        return true;
    }
    begin_with_queue(store);
    return end_with_queue(store, error);
}

bool store_add_run(Store *store, RunRecord *run, Error *error) {
    begin_with_queue(store);
    sqlite3_stmt *row = database_statement(store, store_sql_new_uuid_sql);
    if (!run->uuid && database_step(store, row)) {
        run->uuid = database_text(&store->arena, row, 0);
    }
    tree_write(store, run, 0);
    return end_with_queue(store, error);
}

bool store_add_scenario(Store *store, int64_t run_id, ScenarioRecord *scenario, Error *error) {
    begin_with_queue(store);
    tree_append(store, run_id, scenario);
    return end_with_queue(store, error);
}

bool store_add_trace(Store *store, const CellRecord *cell, const Trace *trace, Error *error) {
    begin_with_queue(store);
    traces_write(store, cell->id, trace);
    return end_with_queue(store, error);
}
