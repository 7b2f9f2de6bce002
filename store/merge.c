/* Checks every source first, so that the target is locked only for the copying. */
#include "store/merge.h"

#include "base/text.h"
#include "store/traces.h"
#include "store/tree.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

extern const char store_sql_read_progress_sql[], store_sql_delete_run_sql[], store_sql_find_damage_sql[];
extern const char store_sql_read_measurements_sql[], store_sql_add_measurement_sql[];
extern const char store_sql_read_values_sql[], store_sql_add_value_sql[], store_sql_add_ten_values_sql[];
extern const char store_sql_read_spans_sql[], store_sql_add_span_sql[];
extern const char store_sql_new_sweep_sql[], store_sql_join_sweep_sql[];

/* One state of a run in one source. */
typedef struct {
    const char *path;
    RunSummary run;
    const char *progress;
} Offer;

typedef struct {
    Arena *arena;
    Store *target;
    Store *source; /* the one that was copied from last */
    Offer *offers;
    size_t offer_count;
    Merge *merge;
} Merger;

/* NULL, and 0 for `id`, if the store lacks the run. */
static const char *read_progress(Store *store, Arena *arena, const char *uuid, int64_t *id) {
    sqlite3_stmt *row = database_statement(store, store_sql_read_progress_sql);
    database_bind_text(store, row, 1, uuid);
    bool found = database_step(store, row);
    *id = found ? sqlite3_column_int64(row, 0) : 0;
    const char *progress = found ? database_text(arena, row, 1) : NULL;
    sqlite3_reset(row);
    return progress;
}

static bool is_readable(Store *source, int64_t id, Error *error) {
    Arena scratch = {0};
    RunRecord run;
    bool ok =
        store_read_run(source, id, &scratch, &run, error) && store_read_traces(source, &scratch, &run, error);
    arena_clear(&scratch);
    return ok;
}

static bool collect_offers(Merger *merger, Store *source, const char *path, Error *error) {
    RunSummary *runs = NULL;
    size_t count = 0;
    bool ok = store_list_runs(source, merger->arena, &runs, &count, error) &&
              (count > 0 || FAIL(error, "%s: the database holds no runs", path));
    for (size_t i = 0; ok && i < count; i++) {
        ok = is_readable(source, runs[i].id, error);
    }
    if (!ok) {
        return false;
    }
    size_t count_before = merger->offer_count;
    database_begin(source, false);
    database_look_for_damage(source, store_sql_find_damage_sql);
    for (size_t i = 0; i < count; i++) {
        Offer *offer = ARENA_PUSH(merger->arena, merger->offers, merger->offer_count);
        *offer = (Offer){path, runs[i], NULL};
        offer->progress = read_progress(source, merger->arena, runs[i].uuid, &offer->run.id);
        if (!offer->progress) {
            database_damaged(source, "a run is missing from its index");
        }
    }
    ok = database_end(source, error);
    merger->offer_count = ok ? merger->offer_count : count_before;
    return ok;
}

static bool is_same_file(const char *a, const char *b) {
    struct stat first;
    struct stat second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

static void check_source(Merger *merger, const char *path) {
    Error error;
    bool exists = access(path, F_OK) == 0 || FAIL(&error, "%s: %s", path, strerror(errno));
    Store *source = exists ? store_open(path, STORE_READ, &error) : NULL;
    if (!source || !collect_offers(merger, source, path, &error)) {
        *ARENA_PUSH(merger->arena, merger->merge->problems, merger->merge->problem_count) =
            arena_text(merger->arena, error.message);
    }
    store_close(source);
}

/* The states of one run stand together, the latest first. */
static int compare_offers(const void *a, const void *b) {
    const Offer *left = a;
    const Offer *right = b;
    int order = (left->run.started_s > right->run.started_s) - (left->run.started_s < right->run.started_s);
    order = order ? order : strcmp(left->run.uuid, right->run.uuid);
    return order ? order : strcmp(right->progress, left->progress);
}

typedef struct {
    int64_t repetition;
    double started_s;
    double value;
} Value;

/* Starting a statement costs more than a row does. */
enum { VALUES_AT_ONCE = 10 };

/* `count` is 1 or VALUES_AT_ONCE. */
static void add_values(Store *target, int64_t measurement, int64_t metric, const Value *values, int count) {
    sqlite3_stmt *statement = database_statement_for(
        target, count == 1 ? store_sql_add_value_sql : store_sql_add_ten_values_sql, measurement);
    int parameter = 2;
    sqlite3_bind_int64(statement, parameter++, metric);
    for (const Value *value = values; value < values + count; value++) {
        sqlite3_bind_int64(statement, parameter++, value->repetition);
        sqlite3_bind_double(statement, parameter++, value->started_s);
        sqlite3_bind_double(statement, parameter++, value->value);
    }
    database_step(target, statement);
}

static void copy_values(Store *source, int64_t from_id, const CellRecord *from, Store *target, int64_t to_id,
                        const CellRecord *to) {
    sqlite3_stmt *row = database_statement_for(source, store_sql_read_values_sql, from_id);
    bool at_row = database_step(source, row);
    for (size_t m = 0; m < from->metric_count; m++) {
        Value values[VALUES_AT_ONCE];
        int count = 0;
        for (; at_row && sqlite3_column_int64(row, 0) == from->metrics[m].id;
             at_row = database_step(source, row)) {
            values[count++] =
                (Value){sqlite3_column_int64(row, 2), database_number(row, 3), sqlite3_column_double(row, 1)};
            if (count == VALUES_AT_ONCE) {
                add_values(target, to_id, to->metrics[m].id, values, count);
                count = 0;
            }
        }
        for (int i = 0; i < count; i++) {
            add_values(target, to_id, to->metrics[m].id, &values[i], 1);
        }
    }
}

static void copy_spans(Store *source, int64_t from_id, Store *target, int64_t to_id) {
    sqlite3_stmt *row = database_statement_for(source, store_sql_read_spans_sql, from_id);
    while (database_step(source, row)) {
        sqlite3_stmt *statement = database_statement_for(target, store_sql_add_span_sql, to_id);
        for (int column = 1; column < sqlite3_column_count(row); column++) {
            sqlite3_bind_value(statement, column + 1, sqlite3_column_value(row, column));
        }
        database_step(target, statement);
    }
}

static void copy_trace(Store *source, int64_t from_id, Store *target, int64_t to_id) {
    Arena arena = {0};
    Trace *trace = traces_read_summary(source, from_id, &arena);
    if (trace) {
        traces_read_lists(source, from_id, &arena, trace);
    }
    if (trace && !source->failed) {
        traces_write(target, to_id, trace);
    }
    arena_clear(&arena);
}

static void copy_cell(Store *source, const CellRecord *from, Store *target, const CellRecord *to) {
    static const int columns[] = {1, 5, 2, 4, 6, 3}; /* of the query, for each parameter after the cell */
    sqlite3_stmt *row = database_statement_for(source, store_sql_read_measurements_sql, from->id);
    while (!target->failed && database_step(source, row)) {
        sqlite3_stmt *statement = database_statement_for(target, store_sql_add_measurement_sql, to->id);
        for (size_t i = 0; i < COUNT_OF(columns); i++) {
            sqlite3_bind_value(statement, (int)i + 2, sqlite3_column_value(row, columns[i]));
        }
        database_step(target, statement);
        int64_t from_id = sqlite3_column_int64(row, 0);
        int64_t to_id = sqlite3_last_insert_rowid(target->connection);
        copy_values(source, from_id, from, target, to_id, to);
        copy_spans(source, from_id, target, to_id);
    }
    copy_trace(source, from->id, target, to->id);
}

/* `number` is the run's in the target, or 0 for the next one. Writing gives `run` the target's ids. */
static void write_run(Store *source, RunRecord *run, Store *target, int64_t number, Arena *scratch) {
    size_t count = 0;
    CellRecord **cells = run_cells(scratch, run, &count);
    CellRecord *originals = ARENA_NEW(scratch, CellRecord, count);
    for (size_t i = 0; i < count; i++) {
        originals[i] = *cells[i];
        originals[i].metrics = ARENA_NEW(scratch, MetricRecord, cells[i]->metric_count);
        for (size_t m = 0; m < cells[i]->metric_count; m++) {
            originals[i].metrics[m] = cells[i]->metrics[m];
        }
    }
    tree_write(target, run, number);
    for (size_t i = 0; i < count; i++) {
        copy_cell(source, &originals[i], target, cells[i]);
    }
}

static bool copy_run(Merger *merger, const Offer *offer, int64_t number, Error *error) {
    if (!merger->source || !text_equal(merger->source->path, offer->path)) {
        store_close(merger->source);
        merger->source = store_open(offer->path, STORE_READ, error);
    }
    Store *source = merger->source;
    if (!source) {
        return false;
    }
    Arena scratch = {0};
    database_begin(source, false);
    RunRecord *run = tree_read(source, offer->run.id, &scratch);
    if (run) {
        write_run(source, run, merger->target, number, &scratch);
    } else {
        database_fail(source, "a run went missing during the merge");
    }
    arena_clear(&scratch);
    return database_end(source, error);
}

static void take_offer(Merger *merger, const Offer *offer) {
    Store *target = merger->target;
    const char *batch = offer->run.batch ? offer->run.batch->id : NULL;
    if (batch) {
        json_object_set_new(merger->merge->batches, batch, json_true());
    }
    int64_t number = 0;
    const char *progress = read_progress(target, merger->arena, offer->run.uuid, &number);
    if (progress && strcmp(offer->progress, progress) <= 0) {
        merger->merge->known++;
        return;
    }
    if (progress) {
        database_script_for(target, store_sql_delete_run_sql, number, 0);
    }
    ++*(progress ? &merger->merge->replaced : &merger->merge->added);
    Error error;
    if (!copy_run(merger, offer, number, &error)) {
        database_fail(target, "nothing was merged: %s", error.message);
    }
}

static void join_sweep(Store *target, const char *uuid, const char *sweep) {
    if (sweep) {
        sqlite3_stmt *statement = database_statement(target, store_sql_join_sweep_sql);
        database_bind_text(target, statement, 1, uuid);
        database_bind_text(target, statement, 2, sweep);
        database_step(target, statement);
    }
}

/* Records in the target which sweeps each run belongs to. That includes runs that the target already had,
 * because a new sweep reuses the unchanged runs of the one before. */
static void join_sweeps(Merger *merger, bool as_sweep) {
    Store *target = merger->target;
    sqlite3_stmt *row = database_statement(target, store_sql_new_sweep_sql);
    const char *new_sweep =
        as_sweep && database_step(target, row) ? database_text(merger->arena, row, 0) : NULL;
    for (size_t i = 0; i < merger->offer_count; i++) {
        const RunSummary *run = &merger->offers[i].run;
        for (size_t s = 0; run->batch && s < run->batch->sweeps.count; s++) {
            join_sweep(target, run->uuid, run->batch->sweeps.items[s]);
        }
        join_sweep(target, run->uuid, new_sweep);
    }
}

bool store_merge(Store *target, const char *const *paths, size_t count, bool as_sweep, Arena *arena,
                 Merge *merge, Error *error) {
    *merge = (Merge){.batches = arena_json(arena, json_object())};
    Merger merger = {arena, target, .merge = merge};
    for (size_t i = 0; i < count; i++) {
        if (!is_same_file(paths[i], target->path)) {
            check_source(&merger, paths[i]);
        }
    }
    if (merger.offers) {
        qsort(merger.offers, merger.offer_count, sizeof(Offer), compare_offers);
    }
    /* With the checks on, deleting a metric would scan every value in the file. */
    database_script(target, "PRAGMA foreign_keys = OFF");
    database_begin(target, true);
    for (size_t i = 0; merger.offers && i < merger.offer_count && !target->failed; i++) {
        if (i == 0 || !text_equal(merger.offers[i].run.uuid, merger.offers[i - 1].run.uuid)) {
            take_offer(&merger, &merger.offers[i]);
        }
    }
    join_sweeps(&merger, as_sweep);
    store_close(merger.source);
    bool ok = database_end(target, error);
    database_script(target, "PRAGMA foreign_keys = ON");
    return ok;
}
