#include "tests/reports/fixture.h"

static size_t occurrences(const char *text, const char *part) {
    size_t count = 0;
    for (; (text = strstr(text, part)); text++) {
        count++;
    }
    return count;
}

static void add_limited(const char *level, double gb_per_s, double noise) {
    CellRecord *cell = add_cell(level, gb_per_s, noise);
    cell->metrics->limit = 62.5e9;
    cell->metrics->limit_note = "PCIe 5 x16";
    add_metric(cell, "time", "s", 1, 0)->traits.shown = SHOWN_NEVER;
}

/* 1.01^(4.303 / sqrt(3)) is 1.025, where 4.303 is Student's t at 2 degrees of freedom. */
TEST(a_report_reads_as_an_answer) {
    set_machine("{\"cpu\": \"Xeon\", \"cores\": 16, \"numa_nodes\": [0], \"driver\": \"580.1\", \"gpus\": "
                "[{\"index\": 0, \"name\": \"H200\", \"link\": \"PCIe 5 x16\"}]}");
    experiment.question = "Does pinning help?";
    add_limited("pageable", 10, 0);
    add_limited("pinned", 50, 0.01);
    assert_string_equal(
        render("text"),
        "Run 3: copies on node17, 2023-11-14 22:13 UTC\n"
        "  Host: Xeon, 16 cores, 1 NUMA node\n"
        "  GPU 0: H200, PCIe 5 x16\n"
        "  Software: driver 580.1\n"
        "\n"
        "Scenario copies\n"
        "  95%: a figure's ± and a ratio's [low, high] hold the true value with 95% confidence.\n"
        "\n"
        "pinning: Does pinning help?\n"
        "\n"
        "  memory     bandwidth   95%      of limit   against pageable\n"
        "  pageable   10.0 GB/s   ± 0.0%        16%   baseline\n"
        "  pinned     50.0 GB/s   ± 2.5%        80%   5.00× [4.88, 5.13]   better\n"
        "\n"
        "  memory=pinned is 5.00 times as fast as pageable: 50.0 GB/s (80% of the limit) against 10.0 GB/s "
        "(16%).\n"
        "\n"
        "  Limit: 62.5 GB/s, PCIe 5 x16\n"
        "\n"
        "2 cells: 2 ok, 0 skipped, 0 failed, 0 pending\n"
        "\n"
        "Summary\n"
        "  Machine: Not judged: this run has no figure with a known normal range.\n"
        "  pinning: Does pinning help? memory=pinned is 5.00 times as fast as pageable: 50.0 GB/s (80% of "
        "the limit)\n"
        "    against 10.0 GB/s (16%).\n"
        "  Next: Nothing to fix.\n");
}

TEST(an_experiment_skipped_for_one_cause_takes_one_line) {
    for (int i = 0; i < 40; i++) {
        add_unmeasured(arena_printf(&arena, "%d", i), CELL_SKIPPED, "no driver");
    }
    assert_contains(render("text"), "\npinning\n  Skipped: no driver\n\n40 cells: 0 ok, 40 skipped,");
}

TEST(a_remark_names_the_cells_that_it_concerns) {
    experiment.comparison_count = 0;
    add_comparison("{\"direction\": \"h2d\"}")->note = "near is node 0.";
    add_cell("near", 10, 0)->differs = parse("{\"width\": \"16\"}");
    add_unmeasured("far", CELL_SKIPPED, "one node");
    add_comparison("{\"direction\": \"d2h\"}");
    CellRecord *cell = add_cell("near", 10, 0);
    cell->differs = parse("{\"width\": \"16\"}");
    cell->disturbed_rounds = 2;
    cell->disturbance.causes = CAUSE_BIT(CAUSE_POWER_CAP);
    add_unmeasured("far", CELL_SKIPPED, "one node");
    const char *text = render("text");
    assert_contains(text, "With direction=d2h:\n");
    assert_contains(text, "Skipped (far): one node\n");
    assert_contains(strstr(text, "Summary"), "skipped: one node.");
    assert_int_equal(occurrences(text, "one node"), 2);
    assert_contains(text, "Settings (near): width=16\n");
    assert_contains(text, "Note (direction=h2d): near is node 0.\n");
    assert_contains(text, "Disturbed (direction=d2h): throttled: power cap, in 2 of 3 rounds");
}

TEST(other_metrics_stand_under_their_cell) {
    CellRecord *cell = add_cell("both", 80, 0);
    add_metric(cell, "inward", "B/s", 35e9, 0);
    add_metric(cell, "time", "s", 1, 0)->traits.shown = SHOWN_NEVER;
    assert_contains(render("text"), "\n    inward   35.0 GB/s");
    assert_int_equal(occurrences(render("text"), "time"), 0);
}

TEST(many_other_metrics_follow_the_answer_in_a_table_of_their_own) {
    for (int i = 1; i <= 2; i++) {
        CellRecord *cell = add_cell(i == 1 ? "one" : "two", 10 * i, 0);
        for (int m = 0; m < 4; m++) {
            add_metric(cell, arena_printf(&arena, "stage%d", m), "s", i, 0);
        }
    }
    assert_contains(render("text"), "against 10.0 GB/s.\n\n"
                                    "  also measured   one             two\n"
                                    "  stage0          1.00 s ± 0.0%   2.00 s ± 0.0%\n");
    assert_int_equal(occurrences(render("text"), "stage3"), 1);
}

TEST(metrics_that_the_user_asked_for_stay_under_their_cell) {
    CellRecord *cell = add_cell("one", 10, 0);
    for (int m = 0; m < 4; m++) {
        add_metric(cell, arena_printf(&arena, "own%d", m), "s", 1, 0)->traits.shown = SHOWN_UNDER_CELL;
    }
    assert_contains(render("text"), "\n    own3 ");
    assert_int_equal(occurrences(render("text"), "also measured"), 0);
}

TEST(a_level_that_is_set_up_in_another_way_lists_its_own_settings) {
    add_cell("a", 10, 0)->differs = parse("{\"x\": \"1\"}");
    add_cell("b", 10, 0)->differs = parse("{\"y\": \"2\"}");
    assert_contains(render("text"), "  Settings (a): x=1\n  Settings (b): y=2\n");
}

TEST(a_named_level_lists_what_it_changes_from_its_baseline) {
    add_cell("a", 10, 0)->differs = parse("{\"x\": \"1\", \"y\": \"1\"}");
    add_cell("b", 10, 0)->differs = parse("{\"x\": \"2\", \"y\": \"1\"}");
    CellRecord *last = add_cell("c", 10, 0);
    last->differs = parse("{\"x\": \"2\"}");
    last->baseline = 1;
    assert_contains(render("text"),
                    "  Settings (a): x=1, y=1\n  Changed (b): x=2\n  Changed (c): y not set\n");
}

TEST(a_kernel_whose_results_were_not_checked_says_so) {
    add_cell("a", 10, 0);
    CellRecord *cell = add_cell("b", 20, 0);
    cell->traits.checks_baseline = true;
    cell->conditions = (const char *[]){"{\"not_compared\": \"'out' has another size\"}", NULL, NULL};
    assert_contains(render("text"),
                    "Results not checked against the baseline's (b): 'out' has another size\n");
}

TEST(more_rounds_are_advised_once_and_never_for_imported_figures) {
    experiment.round_count = 1;
    for (int i = 0; i < 2; i++) {
        add_cell("a", 10, 0);
        add_cell("b", 20, 0);
        add_comparison("{}");
    }
    assert_int_equal(occurrences(render("text"), "--rounds"), 1);
    run.origin = &(Origin){0};
    assert_int_equal(occurrences(render("text"), "--rounds"), 0);
}

TEST(contexts_without_vary_share_a_table) {
    experiment.variable = NULL;
    experiment.comparison_count = 0;
    add_comparison("{\"size\": \"1MiB\"}");
    add_cell(NULL, 0.5, 0);
    add_comparison("{\"size\": \"1GiB\"}");
    add_cell(NULL, 50, 0);
    assert_contains(render("text"), "  size=1MiB   0.500 GB/s   ± 0.0%\n  size=1GiB    50.0 GB/s   ± 0.0%\n");
    assert_contains(render("text"), "to 50.0 GB/s with size=1GiB. Nothing is varied,");
}

TEST(with_nothing_to_compare_text_has_a_line_and_markdown_a_table) {
    experiment.note = "Nothing to compare.";
    experiment.comparison_count = 0;
    add_comparison("{\"direction\": \"h2d\"}");
    add_cell("pinned", 50, 0);
    add_comparison("{\"direction\": \"d2h\"}");
    add_cell("pinned", 40, 0);
    assert_contains(render("text"),
                    "\nNothing to compare\n  pinning: 40.0 to 50.0 GB/s. Nothing to compare.\n\n");
    assert_contains(render("markdown"), "| h2d | pinned | 50.0 GB/s |");
}

TEST(a_long_line_of_facts_breaks_between_them) {
    set_machine(arena_printf(&arena, "{\"os\": \"%080d\", \"cuda_runtime\": \"13.0\"}", 0));
    add_cell("pinned", 50, 0);
    assert_contains(render("text"), "0,\n    CUDA runtime 13.0\n");
}

TEST(no_stored_text_reaches_the_terminal_as_a_control_code) {
    const char *awkward = "\033[2J\r%s%n\a";
    run.host = scenario.name = scenario.description = experiment.name = experiment.question = awkward;
    experiment.variable = experiment.note = experiment.comparisons->note = awkward;
    set_machine("{\"cpu\": \"\\u001b\", \"gpus\": [7, {\"name\": \"\\u001b\"}], \"numa_nodes\": 3}");
    scenario.overrides = parse("[\"\\u001b\"]");
    experiment.comparisons->context = parse("{\"\\u001b\": \"\\u001b\"}");
    run.started_s = 1e300;
    add_metric(add_cell(awkward, 1, 0), awkward, awkward, 1, 0);
    add_cell("b", 2, 0)->metrics->limit_note = awkward;
    add_unmeasured("c", CELL_FAILED, awkward);
    assert_null(strpbrk(render("text"), "\033\r\a"));
    assert_contains(render("text"), "Failed (c): ?[2J %s%n?");
}

TEST(a_run_that_was_cut_short_says_so) {
    add_unmeasured("a", CELL_PENDING, NULL);
    run.status = RUN_INTERRUPTED;
    assert_contains(render("text"), "UTC (interrupted)\n");
    assert_contains(render("text"), "1 cell: 0 ok, 0 skipped, 0 failed, 1 pending\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        REPORT_TEST(a_report_reads_as_an_answer),
        REPORT_TEST(an_experiment_skipped_for_one_cause_takes_one_line),
        REPORT_TEST(a_remark_names_the_cells_that_it_concerns),
        REPORT_TEST(other_metrics_stand_under_their_cell),
        REPORT_TEST(many_other_metrics_follow_the_answer_in_a_table_of_their_own),
        REPORT_TEST(metrics_that_the_user_asked_for_stay_under_their_cell),
        REPORT_TEST(a_level_that_is_set_up_in_another_way_lists_its_own_settings),
        REPORT_TEST(a_named_level_lists_what_it_changes_from_its_baseline),
        REPORT_TEST(a_kernel_whose_results_were_not_checked_says_so),
        REPORT_TEST(more_rounds_are_advised_once_and_never_for_imported_figures),
        REPORT_TEST(contexts_without_vary_share_a_table),
        REPORT_TEST(with_nothing_to_compare_text_has_a_line_and_markdown_a_table),
        REPORT_TEST(a_long_line_of_facts_breaks_between_them),
        REPORT_TEST(no_stored_text_reaches_the_terminal_as_a_control_code),
        REPORT_TEST(a_run_that_was_cut_short_says_so),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
