#include "base/arena.h"
#include "reports/fleet/outliers.h"
#include "tests/unit.h"

#define GRAIN(printed_unit, ...)                                                                             \
    grain_of((double[]){__VA_ARGS__}, COUNT_OF(((double[]){__VA_ARGS__})), printed_unit)

static double step_beside(Grain grain, Grain other) {
    SharedGrain shared = {0};
    grain_share(&shared, grain);
    grain_share(&shared, other);
    return resolution_of(grain, shared).step;
}

static double step_of(Grain grain) {
    return step_beside(grain, grain);
}

/* As cudaEventElapsedTime gives it: a float of milliseconds. */
static double ticks(int count) {
    return (double)(float)(count * 0.001024) / 1000;
}

TEST(a_printed_value_has_the_step_of_its_last_digit) {
    assert_close(step_of(GRAIN(1e-3, 0.1, 0.1)), 1e-3, 1e-9);
    assert_close(step_of(GRAIN(1e9, 51.25e9, -3.5e9, 0)), 1e7, 1e-9);
    assert_close(step_of(GRAIN(1, 1.2e-30)), 1e-31, 1e-9);
}

TEST(other_cells_show_a_lost_zero_but_not_the_digits_of_another_program) {
    assert_close(step_beside(GRAIN(1, 10, 10), GRAIN(1, 10.1, 10.4)), 0.1, 1e-9);
    assert_close(step_beside(GRAIN(1, 10, 10), GRAIN(1, 10.01, 10.01)), 0.01, 1e-9);
    assert_close(step_beside(GRAIN(1, 10, 10), GRAIN(1, 10.43, 10.47)), 1, 1e-9);
}

TEST(a_timer_shows_its_tick_where_a_value_recurs) {
    Grain flickering = GRAIN(0, ticks(5), ticks(6), ticks(5));
    assert_close(step_of(flickering), 1.024e-6, 1e-5);
    assert_close(step_of(GRAIN(1e-3, 3.072e-6, 4.096e-6, 3.072e-6)), 1.024e-6, 1e-9);
    assert_close(step_beside(GRAIN(0, ticks(40), ticks(40)), flickering), 1.024e-6, 1e-5);
    assert_true(step_beside(GRAIN(0, 4.5e-6, 4.5e-6), flickering) == 0);
    assert_true(step_of(GRAIN(0, 1.1, 1.7, 2.9)) == 0);
}

TEST(outliers_do_not_set_the_step) {
    assert_close(step_of(GRAIN(1, 10, 10, 10, 10, 10, 10, 10, 10, 10, 30)), 1, 1e-9);
    assert_close(step_of(GRAIN(0, 60 / 31.0, 60 / 30.0, 15, 15, 15, 20, 20, 20, 20, 20, 20, 20, 20, 20, 20,
                               20, 20, 20, 20, 20)),
                 5, 1e-9);
}

TEST(a_run_of_equal_rounds_takes_the_tick_that_the_other_run_shows) {
    const double before[] = {5, 5, 5, 5, 5, 5};
    const double after[] = {6, 6, 6, 6, 6, 6};
    UnpairedSeries series = {{before, after}, {6, 6}, 0.02, false, {{.steady = true}, {.step = 1}}};
    UnpairedOutcome outcome;
    estimate_unpaired(&series, 1, &outcome);
    assert_false(outcome.regression);
    assert_int_equal(outcome.after.verdict, VERDICT_UNCLEAR);
}

TEST(a_node_must_lie_more_than_a_step_behind_its_peers) {
    enum { NODES = 6 };
    const double values[NODES] = {10, 10, 10, 10, 11, 13};
    Estimate estimates[NODES];
    for (size_t i = 0; i < NODES; i++) {
        LevelOutcome outcome;
        Series series = {
            (double[]){values[i], values[i], values[i]}, 0, false, {.step = 1, .steady = true}, NULL};
        estimate_levels(&series, 1, 3, 0.02, &outcome);
        estimates[i] = outcome.estimate;
    }
    bool behind[NODES];
    fleet_find_outliers(estimates, NODES, false, 0.02, NODES, behind);
    assert_false(behind[4]);
    assert_true(behind[5]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_printed_value_has_the_step_of_its_last_digit),
        cmocka_unit_test(other_cells_show_a_lost_zero_but_not_the_digits_of_another_program),
        cmocka_unit_test(a_timer_shows_its_tick_where_a_value_recurs),
        cmocka_unit_test(outliers_do_not_set_the_step),
        cmocka_unit_test(a_run_of_equal_rounds_takes_the_tick_that_the_other_run_shows),
        cmocka_unit_test(a_node_must_lie_more_than_a_step_behind_its_peers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
