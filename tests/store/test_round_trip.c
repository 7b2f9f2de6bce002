#include "tests/store/fixture.h"

#include <signal.h>

TEST(a_run_reads_back_as_it_was_written) {
    assert_true(add_measured_run(path));
    RunRecord run = {0};
    if (!read_run(STORE_LATEST_RUN, &run)) {
        fail_msg("%s", error.message);
        return;
    }
    assert_int_equal(run.id, 1);
    assert_int_equal(strlen(run.uuid), 32);
    assert_string_equal(run.host, "node17");
    assert_close(run.started_s, 1700000000.25, 0);
    assert_true(isnan(run.finished_s) && run.status == RUN_UNFINISHED);
    assert_true(run.scenarios->seed == INT64_MAX);
    assert_string_equal(run.scenarios->text, "name: copies\n");
    assert_true(json_equal(run.scenarios->overrides, parse("[\"--rounds\", \"2\"]")));
    assert_string_equal(run.scenarios->experiments->question, "'); DROP TABLE runs; --");
    assert_close(run.scenarios->experiments->method.tolerance, 0.02, 0);
    const CellRecord *cells = cells_of(&run);
    assert_true(cells[0].baseline == NO_BASELINE && cells[1].baseline == 0);
    assert_true(cells[0].gpu == -1 && cells[1].gpu == 0);
    assert_string_equal(cells[1].placement.binding.cpus, "0-3");
    assert_int_equal(cells[1].traits.resource, RESOURCE_HOST_LINK);
    assert_string_equal(cells[1].traits.parameters[ASPECT_SIZE], "size");
    assert_ptr_equal(cell_metric(&cells[1], ROLE_BANDWIDTH), cells[1].metrics);
    assert_null(cells[1].differs);
    assert_true(cells[1].metrics[0].higher_is_better && !cells[1].metrics[1].higher_is_better);
    assert_close(cells[1].metrics[0].limit, 63e9, 0);
    assert_string_equal(cells[1].metrics[0].limit_note, "PCIe 5 x16");
    assert_true(isnan(cells[1].metrics[1].limit));
}

TEST(a_round_is_the_median_of_its_timed_repetitions) {
    Store *store = store_open(path, STORE_CREATE, &error);
    RunRecord run = new_run();
    assert_true(store_add_run(store, &run, &error));
    queue_round(store, cells_of(&run), 1, 0);
    queue_round(store, cells_of(&run), 3, CAUSE_BIT(CAUSE_POWER_CAP));
    assert_true(store_commit(store, &error));
    store_close(store);

    assert_true(read_run(1, &run));
    const CellRecord *cells = cells_of(&run);
    assert_int_equal(run.scenarios->experiments->round_count, 3);
    assert_true(cells[0].status == CELL_OK && cells[1].status == CELL_PENDING);
    assert_close(cells[0].metrics[0].rounds[0], 20, 0);
    assert_close(cells[0].metrics[1].rounds[2], 2, 0);
    assert_true(isnan(cells[0].metrics[0].rounds[1]) && isnan(cells[1].metrics[0].rounds[0]));
    assert_int_equal(cells[0].metrics[0].samples, 6);
    assert_int_equal(cells[0].disturbed_rounds, 1);
    assert_int_equal(cells[0].disturbance.causes, CAUSE_BIT(CAUSE_POWER_CAP));
}

TEST(the_disturbances_of_rounds_add_up) {
    Store *store = store_open(path, STORE_CREATE, &error);
    RunRecord run = new_run();
    assert_true(store_add_run(store, &run, &error));
    queue_round(store, cells_of(&run), 1, CAUSE_BIT(CAUSE_TEMPERATURE));
    queue_round(store, cells_of(&run), 2, CAUSE_BIT(CAUSE_POWER_CAP));
    assert_true(store_commit(store, &error));
    store_close(store);

    assert_true(read_run(1, &run));
    assert_string_equal(disturbance_text(&arena, cells_of(&run)->disturbance),
                        "throttled: power cap, temperature");
    assert_string_equal(query("SELECT DISTINCT disturbed FROM samples ORDER BY round"),
                        "throttled: temperature\nthrottled: power cap\n");
}

TEST(a_timeline_is_rows_of_spans_that_the_view_shows_among_the_conditions) {
    Store *store = store_open(path, STORE_CREATE, &error);
    RunRecord run = new_run();
    assert_true(store_add_run(store, &run, &error));
    Span spans[] = {{2, SPAN_UPLOAD, 0.5, 1.5, 1}, {0, SPAN_COMPUTE, 0.25, 2, 0.5}};
    store_queue_measurement(store, &(MeasurementRecord){.cell = cells_of(&run),
                                                        .round = 1,
                                                        .position = 1,
                                                        .conditions = parse("{}"),
                                                        .timeline = {spans, 2},
                                                        .count = 1,
                                                        .started_s = (const double[]){100},
                                                        .values = (const double[]){1, 2}});
    assert_true(store_commit(store, &error));
    store_close(store);

    assert_string_equal(query("SELECT conditions FROM measurements; SELECT count(*) FROM spans"), "{}\n2\n");
    assert_string_equal(query("SELECT DISTINCT json_extract(conditions, '$.timeline[1]') FROM samples"),
                        "{\"stream\":0,\"kind\":\"compute\",\"start_s\":0.25,\"end_s\":2.0}\n");
    assert_true(read_run(1, &run));
    assert_true(mapping_equal(&timeline_mapping, &cells_of(&run)->timeline, &(Timeline){spans, 2}));
}

TEST(the_samples_view_has_a_row_for_each_value) {
    assert_true(add_measured_run(path));
    assert_string_equal(query("SELECT count(*), sum(warmup), count(gpu) FROM samples"), "16|4|8\n");
    assert_string_equal(
        query("SELECT run, host, gpu, scenario, experiment, level, params, round, repetition, warmup, "
              "metric, unit, "
              "value, workload, variable, status, started, disturbed, conditions FROM samples "
              "WHERE level = 'pinned' AND value = 30"),
        "1|node17|H200|copies|pinning|pinned|{\"size\":4096}|1|2|0|bandwidth|B/"
        "s|30.0|transfer|memory|ok|101.0|"
        "NULL|{\"clock\":1980}\n");
}

TEST(the_list_of_runs_counts_cells_by_their_latest_status) {
    assert_true(add_measured_run(path));
    Store *store = store_open(path, STORE_CREATE, &error);
    RunRecord run = new_run();
    assert_true(store_add_run(store, &run, &error));
    cells_of(&run)->status = CELL_FAILED;
    store_queue_cell_status(store, cells_of(&run));
    queue_round(store, cells_of(&run), 1, 0);
    run.status = RUN_INTERRUPTED;
    run.finished_s = 1700000009;
    store_queue_run_status(store, &run);
    assert_true(store_commit(store, &error));

    RunSummary *runs = NULL;
    size_t count = 0;
    assert_true(store_list_runs(store, &arena, &runs, &count, &error));
    store_close(store);
    assert_int_equal(count, 2);
    assert_int_equal(runs[0].cells[CELL_OK], 2);
    assert_true(runs[1].cells[CELL_FAILED] == 1 && runs[1].cells[CELL_PENDING] == 1);
    assert_int_equal(runs[1].status, RUN_INTERRUPTED);
    assert_close(runs[1].finished_s, 1700000009, 0);
    assert_string_equal(runs[1].gpu, "H200");
    assert_string_equal(runs[1].scenarios, "copies");
}

TEST(a_commit_that_repeats_a_round_writes_nothing) {
    Store *store = store_open(path, STORE_CREATE, &error);
    RunRecord run = new_run();
    assert_true(store_add_run(store, &run, &error));
    queue_round(store, cells_of(&run), 1, 0);
    queue_round(store, cells_of(&run), 1, 0);
    assert_false(store_commit(store, &error));
    store_close(store);
    assert_contains(error.message, "stored already");
    assert_string_equal(query("SELECT count(*) FROM measurements"), "0\n");
}

TEST(a_name_is_never_a_uri_or_memory) {
    const char *names[] = {":memory:", "file:a.db?mode=memory"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        assert_true(add_measured_run(names[i]));
        assert_int_equal(access(names[i], F_OK), 0);
    }
}

TEST(eight_processes_that_create_one_file_lose_nothing) {
    int gate[2];
    assert_int_equal(pipe(gate), 0);
    for (int i = 0; i < 8; i++) {
        if (fork() == 0) {
            char byte = 0;
            close(gate[1]);
            _exit(read(gate[0], &byte, 1) == 0 && add_measured_run(path) ? 0 : 1);
        }
    }
    close(gate[0]);
    close(gate[1]);
    for (int i = 0; i < 8; i++) {
        int status = -1;
        wait(&status);
        assert_int_equal(status, 0);
    }
    assert_string_equal(query("SELECT count(DISTINCT run), count(*) FROM samples"), "8|128\n");
}

TEST(a_writer_that_was_killed_does_not_stop_a_reader) {
    assert_true(add_measured_run(path));
    if (fork() == 0) {
        sqlite3 *connection = NULL;
        sqlite3_open(path, &connection);
        sqlite3_exec(connection, "BEGIN; UPDATE runs SET host = 'half written'", NULL, NULL, NULL);
        sqlite3_db_cacheflush(connection);
        raise(SIGKILL);
    }
    wait(NULL);
    assert_int_equal(access("results.db-journal", F_OK), 0);
    Snapshot file = snapshot();
    assert_non_null(memmem(file.bytes, file.size_bytes, "half written", 12));
    RunRecord run = {0};
    assert_true(read_run(1, &run));
    assert_string_equal(run.host, "node17");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STORE_TEST(a_run_reads_back_as_it_was_written),
        STORE_TEST(a_round_is_the_median_of_its_timed_repetitions),
        STORE_TEST(the_disturbances_of_rounds_add_up),
        STORE_TEST(a_timeline_is_rows_of_spans_that_the_view_shows_among_the_conditions),
        STORE_TEST(the_samples_view_has_a_row_for_each_value),
        STORE_TEST(the_list_of_runs_counts_cells_by_their_latest_status),
        STORE_TEST(a_commit_that_repeats_a_round_writes_nothing),
        STORE_TEST(a_name_is_never_a_uri_or_memory),
        STORE_TEST(eight_processes_that_create_one_file_lose_nothing),
        STORE_TEST(a_writer_that_was_killed_does_not_stop_a_reader),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
