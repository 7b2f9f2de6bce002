#include "reports/analysis/analysis.h"
#include "tests/reports/fixture.h"

static const char *answer(void) {
    const char *text = answered_experiment().comparisons->answer;
    return text ? text : "(none)";
}

static CellRecord *cell_at(size_t index) {
    return &experiment.comparisons->cells[index];
}

static void add_sizes(double first, double second, double third, double fourth) {
    experiment.variable = "size";
    add_cell("4KiB", first, 0);
    add_cell("1GiB", fourth, 0);
    add_cell("1MiB", second, 0);
    add_cell("32MiB", third, 0);
    for (size_t i = 0; i < 4; i++) {
        cell_at(i)->traits.parameters[ASPECT_SIZE] = "size";
    }
}

static void set_metric(const char *name, const char *unit, bool higher_is_better) {
    for (size_t i = 0; i < experiment.comparisons->cell_count; i++) {
        cell_at(i)->metrics->name = name;
        cell_at(i)->metrics->unit = unit;
        cell_at(i)->metrics->higher_is_better = higher_is_better;
    }
}

TEST(of_two_levels_the_better_is_named_first) {
    add_cell("pageable", 10, 0);
    add_cell("pinned", 50, 0.01);
    assert_string_equal(answer(),
                        "memory=pinned is 5.00 times as fast as pageable: 50.0 GB/s against 10.0 GB/s.");
    set_metric("time", "s", false);
    assert_contains(answer(), "memory=pageable is 5.00 times as fast as pinned: ");
    set_metric("energy", "J", false);
    assert_contains(answer(), "memory=pageable is better than pinned: energy ");
    assert_contains(answer(), "(5.00 times as much).");
}

TEST(a_difference_stands_for_a_ratio_where_a_value_is_zero) {
    add_cell("old", 7e-9, 0);
    add_cell("new", 0, 0);
    set_metric("errors", "", false);
    assert_string_equal(answer(), "memory=new is better than old: errors 0 against 7.00.");
}

TEST(levels_within_the_tolerance_are_the_same) {
    add_cell("a", 10, 0);
    add_cell("b", 10.1, 0);
    assert_string_equal(answer(), "memory=a and b tie at 10.0 to 10.1 GB/s, within 2%.");
    add_cell("c", 9.9, 0);
    assert_string_equal(answer(), "memory=a, b and c tie at 9.90 to 10.1 GB/s, within 2%.");
    add_unmeasured("d", CELL_FAILED, "crashed");
    assert_string_equal(answer(), "memory=a, b and c tie at 9.90 to 10.1 GB/s, within 2%.");
}

/* The interval ends at 1.1 * 1.2^(4.303 / sqrt(3)) = 1.73. */
TEST(an_unclear_answer_bounds_the_gap) {
    add_cell("a", 10, 0);
    add_cell("b", 11, 0.2);
    assert_string_equal(
        answer(), "Too uncertain to rank memory=a and b: 10.0 and 11.0 GB/s; the gap may be up to 73%.");
}

TEST(a_gpu_and_an_unset_variable_are_named_in_words) {
    experiment.variable = "device";
    add_cell("cpu", 10, 0);
    add_cell("0", 20, 0);
    assert_string_equal(answer(), "GPU 0 is 2.00 times as fast as cpu: 20.0 GB/s against 10.0 GB/s.");
    experiment.variable = "env.X";
    cell_at(1)->level = "null";
    assert_string_equal(answer(), "env.X unset is 2.00 times as fast as cpu: 20.0 GB/s against 10.0 GB/s.");
}

TEST(many_levels_are_told_from_the_best_down) {
    add_cell("a", 10, 0);
    add_cell("b", 20, 0);
    add_cell("c", 30, 0);
    add_cell("d", 5, 0);
    assert_string_equal(answer(), "memory=c is fastest at 30.0 GB/s, 3.00 times as fast as a; b reaches 20.0 "
                                  "GB/s, a 10.0 GB/s, d 5.00 GB/s.");
}

TEST(a_sweep_tells_its_peak_and_where_it_levels_off) {
    add_sizes(1, 30, 46, 50);
    assert_string_equal(answer(), "The measured bandwidth is at best 50.0 GB/s, and within 10% of that from "
                                  "32MiB on. At 4KiB it is 1.00 GB/s.");
}

TEST(a_sweep_that_falls_again_tells_both_ends) {
    add_sizes(1, 50, 46, 20);
    assert_contains(answer(), "at best 50.0 GB/s, and within 10% of that from 1MiB to 32MiB.");
    set_metric("time", "s", false);
    assert_contains(answer(), "The measured time is at best ");
    assert_contains(answer(), ", at 4KiB. At 1MiB it is ");
}

TEST(a_sweep_without_a_difference_names_no_peak) {
    add_sizes(10, 10.1, 9.9, 10);
    assert_string_equal(answer(), "4KiB, 1GiB, 1MiB and 32MiB tie at 9.90 to 10.1 GB/s, within 2%.");
}

TEST(a_sweep_names_a_second_peak_and_crowns_no_fluke) {
    add_sizes(50, 10, 20, 49);
    assert_contains(answer(), "at 4KiB. It is also within 10% of that at 1GiB.");
    cell_at(2)->metrics->rounds = (double[]){10e9, 70e9, 490e9};
    assert_null(strstr(answer(), "at best"));
}

TEST(a_leader_that_is_only_noisy_is_said_to_be) {
    add_cell("a", 10, 0);
    add_cell("b", 20, 0);
    add_cell("c", 5, 4);
    assert_contains(answer(), "c is too noisy to place.");
}

TEST(followers_tie_with_the_baseline_and_not_with_each_other) {
    add_cell("a", 10, 0);
    add_cell("b", 20, 0);
    add_cell("c", 9.85, 0);
    add_cell("d", 10.15, 0);
    assert_contains(answer(), "a, c and d reach 9.85 to 10.2 GB/s (a tie with a).");
}

TEST(a_share_of_another_limit_is_marked) {
    add_cell("a", 10, 0)->metrics->limit = 20e9;
    add_cell("b", 20, 0)->metrics->limit = 80e9;
    assert_contains(answer(), "20.0 GB/s (25% of the limit) against 10.0 GB/s (50% of its limit).");
}

TEST(a_tiny_gain_keeps_its_digits) {
    experiment.method.tolerance = 0;
    add_cell("a", 10, 0);
    add_cell("b", 10.003, 0);
    assert_contains(answer(), "is 1.00030 times as fast");
}

TEST(a_function_that_wins_only_on_the_gpu_is_said_to_lose_by_wall_time) {
    const struct {
        const char *level;
        double gpu_s, launch_s, wall_s;
    } calls[] = {{"a", 55e-6, 10e-6, 60e-6}, {"b", 33e-6, 50e-6, 75e-6}};
    for (size_t i = 0; i < COUNT_OF(calls); i++) {
        CellRecord *cell = add_cell(calls[i].level, 1, 0);
        cell->metric_count = 0;
        add_metric(cell, "time", "s", calls[i].gpu_s, 0)->traits.role = ROLE_TOTAL_TIME;
        add_metric(cell, "launch_time", "s", calls[i].launch_s, 0)->traits.role = ROLE_LAUNCH_TIME;
        add_metric(cell, "wall_time", "s", calls[i].wall_s, 0)->traits.role = ROLE_WALL_TIME;
    }
    assert_contains(
        answer(), "That is the GPU's time: Python's launching bounds b. By wall time, b is the slower one.");
}

TEST(numbers_of_nodes_are_no_sweep) {
    experiment.variable = "numa";
    add_cell("0", 10, 0);
    add_cell("1", 10, 0);
    add_cell("2", 5, 0);
    assert_string_equal(
        answer(), "numa=0 and 1 tie for fastest at 10.0 GB/s; numa=2 reaches 5.00 GB/s (2.00× slower).");
}

TEST(each_step_is_set_against_the_previous_level) {
    add_cell("a", 10, 0);
    add_cell("b", 20, 0);
    add_cell("c", 60, 0)->baseline = 1;
    add_cell("d", 60, 0)->baseline = 2;
    assert_string_equal(answer(), "Step by step: memory=a at 10.0 GB/s, b at 20.0 GB/s (gains 2.00×), c at "
                                  "60.0 GB/s (gains 3.00×), d at 60.0 GB/s (a tie).");
}

TEST(without_a_baseline_only_figures_are_told) {
    add_cell("a", 10, 0);
    add_cell("b", 20, 0)->baseline = NO_BASELINE;
    assert_string_equal(
        answer(),
        "memory=a reaches 10.0 GB/s and b reaches 20.0 GB/s. Without a baseline there is no verdict.");
}

TEST(a_baseline_without_a_figure_is_named) {
    add_unmeasured("a", CELL_SKIPPED, "one node");
    add_cell("b", 10, 0);
    assert_contains(answer(), "There is no ratio for b: the baseline, a, was skipped.");
    add_cell("c", 20, 0);
    cell_at(0)->status = CELL_FAILED;
    assert_contains(answer(), "There is no ratio for b and c: the baseline, a, failed.");
}

TEST(levels_that_cannot_be_told_from_the_best_share_the_lead) {
    add_cell("a", 10, 0);
    add_cell("b", 50, 0.05);
    add_cell("c", 51, 0);
    assert_string_equal(answer(), "The fastest is memory=b or c, at 50.0 and 51.0 GB/s, up to 5.10 times as "
                                  "fast as a; a reaches 10.0 GB/s.");
}

TEST(levels_that_differ_in_several_settings_are_said_to) {
    add_cell("a", 10, 0)->differs = parse("{\"x\": \"1\", \"y\": \"1\", \"warmup\": \"1\"}");
    add_cell("b", 20, 0)->differs = parse("{\"x\": \"2\", \"y\": \"1\", \"warmup\": \"2\"}");
    assert_null(strstr(answer(), "settings"));
    cell_at(1)->differs = parse("{\"x\": \"2\", \"y\": \"2\"}");
    assert_contains(answer(),
                    "The levels differ in several settings (x and y), so a gap may come from any of them.");
}

TEST(one_round_claims_nothing) {
    experiment.round_count = 1;
    add_cell("a", 10, 0);
    add_cell("b", 20, 0);
    assert_string_equal(answer(), "memory=a reaches 10.0 GB/s and b reaches 20.0 GB/s.");
}

TEST(without_vary_the_figure_is_the_answer) {
    experiment.variable = NULL;
    add_cell(NULL, 50, 0)->metrics->limit = 62.5e9;
    assert_string_equal(answer(), "The bandwidth is 50.0 GB/s (80% of the limit).");
}

TEST(the_note_is_the_answer_where_there_is_nothing_to_compare) {
    add_cell("a", 10, 0);
    assert_string_equal(
        answer(), "memory=a reaches 10.0 GB/s. No other level was measured, so there is nothing to compare.");
    experiment.note = "There is one node.";
    assert_string_equal(answer(), "(none)");
    assert_string_equal(answered_experiment().answer, "There is one node.");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        REPORT_TEST(of_two_levels_the_better_is_named_first),
        REPORT_TEST(a_difference_stands_for_a_ratio_where_a_value_is_zero),
        REPORT_TEST(levels_within_the_tolerance_are_the_same),
        REPORT_TEST(an_unclear_answer_bounds_the_gap),
        REPORT_TEST(a_gpu_and_an_unset_variable_are_named_in_words),
        REPORT_TEST(many_levels_are_told_from_the_best_down),
        REPORT_TEST(a_sweep_tells_its_peak_and_where_it_levels_off),
        REPORT_TEST(a_sweep_that_falls_again_tells_both_ends),
        REPORT_TEST(a_sweep_without_a_difference_names_no_peak),
        REPORT_TEST(a_sweep_names_a_second_peak_and_crowns_no_fluke),
        REPORT_TEST(a_leader_that_is_only_noisy_is_said_to_be),
        REPORT_TEST(followers_tie_with_the_baseline_and_not_with_each_other),
        REPORT_TEST(a_share_of_another_limit_is_marked),
        REPORT_TEST(a_tiny_gain_keeps_its_digits),
        REPORT_TEST(a_function_that_wins_only_on_the_gpu_is_said_to_lose_by_wall_time),
        REPORT_TEST(numbers_of_nodes_are_no_sweep),
        REPORT_TEST(each_step_is_set_against_the_previous_level),
        REPORT_TEST(without_a_baseline_only_figures_are_told),
        REPORT_TEST(a_baseline_without_a_figure_is_named),
        REPORT_TEST(levels_that_cannot_be_told_from_the_best_share_the_lead),
        REPORT_TEST(levels_that_differ_in_several_settings_are_said_to),
        REPORT_TEST(one_round_claims_nothing),
        REPORT_TEST(without_vary_the_figure_is_the_answer),
        REPORT_TEST(the_note_is_the_answer_where_there_is_nothing_to_compare),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
