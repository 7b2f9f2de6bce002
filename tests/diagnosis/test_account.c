/* The account, the replay without a fix, and what a report says of traces that are not whole. */
#include "base/random.h"
#include "reports/diagnosis/fitting.h"
#include "reports/diagnosis/replay.h"
#include "reports/formats/chrome_trace.h"
#include "reports/formats/findings_list.h"
#include "tests/diagnosis/program.h"

static char *written(void (*write)(const RunRecord *runs, size_t run_count, FILE *output)) {
    char *buffer = NULL;
    size_t size = 0;
    FILE *output = open_memstream(&buffer, &size);
    write(&program.run, 1, output);
    fclose(output);
    char *text = arena_text(arena, buffer);
    free(buffer);
    return text;
}

static const char *report(const char *name) {
    const ReportFormat *format = report_formats;
    while (!text_equal(format->name, name)) {
        format++;
    }
    return written(format->write);
}

TEST(each_moment_counts_for_one_part) {
    start();
    host(50 * MS);
    call(TRACE_JIT, 20 * MS);
    call(TRACE_OVERHEAD, 7 * MS);
    REPEAT(10) {
        call(TRACE_ALLOCATE, MS);
        kernel(FIRST, 3 * MS);
        COPY(SECOND, 50000000, .is_async = true);
        wait_for(TRACE_NONE);
        COPY(SECOND, .bytes = 100000000);
    }
    host(30 * MS);
    finish();
    Account account = diagnosis().account;
    const double expected_ms[PART_COUNT] = {
        [PART_BOTH] = 10,        [PART_KERNELS] = 20, [PART_COPIES] = 20, [PART_TRACER] = 7,
        [PART_CUDA_START] = 100, [PART_LOADING] = 20, [PART_CALLS] = 10,  [PART_HOST] = 80};
    for (Part part = 0; part < PART_COUNT; part++) {
        assert_close(account.parts_s[part], expected_ms[part] * MS, 0.02);
    }
    assert_close(account.phases_s[PHASE_START_UP], 178 * MS, 0.001);
    assert_close(account.phases_s[PHASE_END], 30 * MS, 0.001);
}

TEST(a_first_step_belongs_to_the_start_up_only_if_it_loads_code) {
    for (int loads = 0; loads < 2; loads++) {
        start();
        REPEAT(40) {
            program.place = 0;
            kernel(LEGACY, MS);
            host(10 * US);
            call(loads ? TRACE_MODULE : TRACE_ALLOCATE, step == 0 ? 50 * MS : 0);
            program.place = 1;
            kernel(LEGACY, MS);
        }
        finish();
        assert_close(diagnosis().account.phases_s[PHASE_START_UP], (loads ? 150 : 100) * MS, 0.001);
    }
}

static uint64_t random_below(Random *random, uint64_t bound) {
    return random_next(random) % bound;
}

static void play_at_random(Random *random) {
    int stream = (int)random_below(random, STREAMS);
    double time_s = (double)random_below(random, 500) * US;
    program.thread = (int)random_below(random, 2);
    program.place = (int)random_below(random, 2);
    switch (random_below(random, 6)) {
    case 0:
        host(time_s);
        break;
    case 1:
        kernel(stream, time_s)->count = 256 * random_below(random, 200);
        break;
    case 2:
        COPY(stream, UINT64_C(1) << random_below(random, 24), random_below(random, 4) * MIB,
             random_below(random, 2), random_below(random, 2), random_below(random, 2));
        break;
    case 3:
        wait_for(stream - 1);
        break;
    default:
        call((TraceKind)(TRACE_WAIT + random_below(random, TRACE_KIND_COUNT - TRACE_WAIT)), time_s)
            ->to_address = 1;
    }
}

/* The GPU's times are moved against the host's, as they are by two clocks. */
TEST(any_trace_replays_to_its_own_times_and_sums_to_its_length) {
    for (uint64_t seed = 1; seed <= 60; seed++) {
        Random random = {seed};
        start();
        kernel(LEGACY, US);
        REPEAT(400) {
            play_at_random(&random);
        }
        for (TraceSpan *span = program.trace.spans; span < program.trace.spans + program.trace.span_count;
             span++) {
            double skew_s = trace_kind_is_gpu(span->kind) ? ((double)(seed % 3) - 1) * 8 * US : 0;
            span->start_s += skew_s;
            span->end_s += skew_s;
        }
        double wall_s = finish();
        Schedule schedule = schedule_of_trace(arena, &program.trace, program.run.machine->gpus);
        assert_close(replay_run(&schedule), wall_s, 1e-9);
        for (const ScheduleNode *node = schedule.nodes; node->kind != NODE_FINISH; node++) {
            const TraceSpan *span = schedule_span(&schedule, node);
            assert_close(node->time_s, node->kind == NODE_END ? span->end_s : span->start_s, 1e-9);
        }
        Diagnosis result = diagnosis();
        assert_close(result.account.total_s, wall_s, 1e-9);
        double saving_s = 0;
        for (size_t i = 0; i < result.cause_count; i++) {
            saving_s += result.causes[i].finding.saving_s;
        }
        assert_true(saving_s >= 0 && saving_s <= wall_s - 100 * MS);
    }
}

static void pageable_loop(void) {
    REPEAT(50) {
        COPY(.bytes = 32 * MIB, .is_pageable = true);
    }
}

TEST(a_range_chooses_the_part_of_interest) {
    start();
    pageable_loop();
    REPEAT(10) {
        double start_s = program.now_s;
        kernel(LEGACY, 5 * MS);
        wait_for(LEGACY);
        add(TRACE_RANGE, start_s, program.now_s)->name = "solve";
        host(MS);
    }
    finish();
    assert_contains(found(), "pageable_copies");
    program.cell.traits.trace_range = "solve";
    FINDS("kernels_dominate");
    assert_close(diagnosis().account.total_s, 50 * MS, 0.01);
    program.cell.traits.trace_range = "slove";
    assert_string_equal(diagnosis().answer, "The program has no NVTX range \"slove\". It has solve.");
}

TEST(operations_beyond_the_limit_count_as_those_before_it) {
    start();
    pageable_loop();
    double detail_s = finish();
    double saving_s = diagnosis().causes->finding.saving_s;
    double loop_s = detail_s - 100 * MS;
    program.trace.sums = &(TraceSum){TRACE_COPY,
                                     .direction = TRACE_HOST_TO_DEVICE,
                                     .from = TRACE_MEMORY_PAGEABLE,
                                     .to = TRACE_MEMORY_DEVICE,
                                     .count = 450,
                                     .total_s = 9 * loop_s};
    program.trace.sum_count = 1;
    program.trace.summary.later_copies_s = program.trace.summary.later_busy_s = 9 * loop_s;
    program.time_s = program.trace.summary.wall_s = detail_s + 9 * loop_s;
    Diagnosis result = diagnosis();
    assert_close(result.account.total_s, program.time_s, 1e-9);
    assert_close(result.causes->finding.saving_s, 10 * saving_s + 9 * 0.31 / 16, 0.001);
    assert_contains(result.caveats.items[0], "450 more operations were only summed. Savings assume");

    program.trace.sums->from = TRACE_MEMORY_PINNED;
    assert_close(diagnosis().causes->finding.saving_s, saving_s, 0.001);
}

TEST(new_work_beyond_the_limit_is_named_and_not_cleared) {
    start();
    REPEAT(10) {
        kernel(LEGACY, 10 * MS);
    }
    program.trace.summary.wall_s = program.time_s = finish() + 1;
    TraceSum sums[] = {{TRACE_WAIT, "cudaDeviceSynchronize", .count = 1, .total_s = 1},
                       {TRACE_RANGE, "late", .count = 1, .total_s = 1},
                       {TRACE_PLAN, "cufftPlan1d", .count = 900, .total_s = 0.9}};
    program.trace.sums = sums;
    program.trace.sum_count = 2;
    assert_contains(diagnosis().answer, "shows no fault");
    program.trace.sum_count = 3;
    assert_contains(diagnosis().answer, "The part that was traced shows no cause.");
    assert_contains(diagnosis().caveats.items[0], "The longest: cufftPlan1d, 900 ms in all.");
    program.cell.traits.trace_range = "late";
    assert_contains(diagnosis().answer, "The range \"late\" began only after the trace was full.");
    program.cell.traits.trace_range = "lat";
    assert_contains(diagnosis().answer, "It has late.");
}

TEST(time_that_was_not_traced_is_not_blamed_on_the_host) {
    start();
    REPEAT(10) {
        kernel(LEGACY, 1 * MS);
        host(100 * MS);
    }
    finish();
    FINDS("host_bound");
    program.trace.summary.problem = TRACE_CUPTI_IN_USE;
    FINDS("");
    assert_contains(diagnosis().answer, "on the host or to work that was not traced");
    assert_contains(report("text"), "host code, or not traced");
}

TEST(bad_cases_get_a_plain_answer) {
    start();
    finish();
    assert_contains(report("text"), "The trace shows no work on a GPU");
    program.trace =
        (Trace){.summary = {TRACE_NO_CUDA_USE, "No process started CUDA.", .wall_s = 1, .detail_end_s = 1}};
    assert_string_equal(diagnosis().answer, "No process started CUDA.");
    assert_int_equal(diagnosis().caveats.count, 0);
    assert_string_equal(written(findings_write_json), "[]\n");

    start();
    pageable_loop();
    finish();
    TraceSummary *summary = &program.trace.summary;
    summary->end = TRACE_SIGNALED;
    summary->status = 11;
    summary->dropped_records = 12;
    summary->blind_spots = TRACE_STATIC_LIBRARIES;
    summary->problem = TRACE_CUPTI_IN_USE;
    summary->problem_text = "The program took CUPTI over.";
    program.cell.status = CELL_FAILED;
    program.cell.reason = "it crashed";
    static const char *const parts[] = {
        "killed by signal 11",           "lost 12 records",          "linked statically", "took CUPTI over",
        "1. Copies use pageable memory", "no untraced run was timed"};
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        assert_contains(report("text"), parts[i]);
    }
}

TEST(levels_are_told_apart_by_their_parts) {
    start();
    pageable_loop();
    finish();
    Trace other = program.trace;
    other.summary.wall_s = other.summary.detail_end_s = program.time_s + 0.25;
    CellRecord cells[2] = {program.cell, program.cell};
    cells[0].level = "a";
    cells[1].level = "b";
    cells[1].baseline = 0;
    cells[1].program_trace = &other;
    program.experiment.variable = "version";
    program.comparison = (ComparisonRecord){.cells = cells, .cell_count = 2};
    assert_contains(report("text"), "Against version=a, version=b spends 250 ms more in host code");
    assert_contains(written(findings_write_json), "\"level\": \"version=b\"");
}

TEST(names_from_the_program_stay_text) {
    static const char name[] = "<script>\"`x`\033[2J|*a*";
    start();
    program.trace.places = &(TracePlace){name, name, name, 1, name, .through = name};
    program.trace.place_count = 1;
    kernel(LEGACY, 1)->name = name;
    finish();
    assert_null(strstr(report("html"), "<script"));
    assert_null(strstr(report("html"), "<code>x"));
    assert_contains(report("html"), "&lt;script&gt;");
    assert_null(strstr(report("markdown"), "<script>"));
    assert_null(strchr(report("text"), '\033'));
    assert_non_null(arena_json(arena, json_loads(written(findings_write_json), 0, NULL)));
    assert_non_null(arena_json(arena, json_loads(written(chrome_trace_write), 0, NULL)));
}

TEST(the_page_of_a_full_trace_stays_small) {
    Random random = {1};
    start();
    while (program.trace.span_count < TRACE_MAX_SPANS / 4) {
        play_at_random(&random);
    }
    finish();
    const char *page = report("html");
    assert_contains(page, "The middle of the loop");
    assert_in_range(strlen(page), 1, 300000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_moment_counts_for_one_part),
        cmocka_unit_test(a_first_step_belongs_to_the_start_up_only_if_it_loads_code),
        cmocka_unit_test(any_trace_replays_to_its_own_times_and_sums_to_its_length),
        cmocka_unit_test(a_range_chooses_the_part_of_interest),
        cmocka_unit_test(operations_beyond_the_limit_count_as_those_before_it),
        cmocka_unit_test(new_work_beyond_the_limit_is_named_and_not_cleared),
        cmocka_unit_test(time_that_was_not_traced_is_not_blamed_on_the_host),
        cmocka_unit_test(bad_cases_get_a_plain_answer),
        cmocka_unit_test(levels_are_told_apart_by_their_parts),
        cmocka_unit_test(names_from_the_program_stay_text),
        cmocka_unit_test(the_page_of_a_full_trace_stays_small),
    };
    return cmocka_run_group_tests(tests, NULL, clean_up);
}
