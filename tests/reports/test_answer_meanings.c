#include "reports/analysis/analysis.h"
#include "tests/reports/fixture.h"

static const char *answer(void) {
    return answered_experiment().comparisons->answer;
}

static CellRecord *add_bare_cell(const char *level) {
    CellRecord *cell = add_cell(level, 1, 0);
    cell->metrics = NULL;
    cell->metric_count = 0;
    return cell;
}

/* The names are of no workload, because only the roles may count. */
static MetricTraits *add_role(CellRecord *cell, MetricRole role, const char *unit, double value) {
    MetricRecord *metric =
        add_metric(cell, arena_printf(&arena, "metric%zu", cell->metric_count), unit, value, 0);
    metric->traits.role = role;
    return &metric->traits;
}

static void add_stage(CellRecord *cell, MetricRole role, size_t stage, const char *name, double time_s) {
    MetricTraits *traits = add_role(cell, role, "s", time_s);
    traits->stage = stage;
    traits->stage_name = name;
}

/* Copies take 10 ms and kernels 8 ms. */
static void add_overlap(const char *level, double time_s, double share) {
    CellRecord *cell = add_bare_cell(level);
    add_role(cell, ROLE_TOTAL_TIME, "s", time_s);
    add_role(cell, ROLE_IDEAL_TIME, "s", 0.010);
    add_role(cell, ROLE_SERIAL_TIME, "s", 0.018);
    add_role(cell, ROLE_OVERLAP, "", share);
    add_role(cell, ROLE_SLOWDOWN, "", 1.25);
}

/* The kernels take 20 and 30 µs. */
static CellRecord *add_frames(double upload_s) {
    experiment.variable = NULL;
    CellRecord *cell = add_bare_cell(NULL);
    add_role(cell, ROLE_FRAME_RATE, "frames/s", 500);
    add_stage(cell, ROLE_COPY_STAGE, 1, "upload", upload_s);
    add_stage(cell, ROLE_COMPUTE_STAGE, 2, "forward", 20e-6);
    add_stage(cell, ROLE_COMPUTE_STAGE, 3, "inverse", 30e-6);
    return cell;
}

TEST(overlap_is_told_of_the_best_level_alone) {
    add_overlap("one", 0.019, -0.125);
    add_overlap("two", 0.012, 0.75);
    add_overlap("four", 0.014, 0.5);
    assert_contains(answer(),
                    "With two, copies and kernels together take 12.0 ms, against an ideal of 10.0 ms "
                    "and a serial sum of 18.0 ms: 75% of the possible overlap. While copies run, a "
                    "kernel takes 1.25 times as long.");
    assert_null(strstr(strstr(answer(), "With ") + 1, "With "));
}

TEST(overlap_is_never_more_than_all_and_not_judged_where_little_can_be_hidden) {
    add_overlap("one", 0.009, 1.125);
    assert_contains(answer(), ": all of the possible overlap");
    experiment.comparisons->cells->metrics[2].rounds = (double[]){0.0105, 0.0105, 0.0105};
    assert_contains(answer(), "too little to hide");
}

TEST(a_flag_is_named_with_its_variable) {
    experiment.variable = "download";
    add_overlap("false", 0.012, 0.75);
    assert_contains(answer(), "With download=false, copies");
}

TEST(a_copy_bounds_the_pipeline_if_it_outlasts_all_kernels_together) {
    add_role(add_frames(60e-6), ROLE_FREE_COPY_GAIN, "", 1.2);
    assert_string_equal(
        answer(), "The metric0 is 500 frames/s (bound by upload). The upload stage bounds the pipeline, with "
                  "60.0 µs of the 110 µs that a frame's stages take. Free transfers would give "
                  "at most 1.20 times the frame rate.");
}

TEST(kernels_share_the_gpu_and_so_outweigh_a_longer_copy) {
    add_frames(40e-6);
    assert_string_equal(
        answer(),
        "The metric0 is 500 frames/s (bound by computing). Computing bounds the pipeline, with 50.0 µs "
        "of the 90.0 µs that a frame's stages take; its longest stage is inverse.");
}

TEST(stages_that_are_absent_or_not_measured_add_nothing) {
    CellRecord *cell = add_frames((double)NAN);
    assert_string_equal(answer(), "The metric0 is 500 frames/s.");
    cell->metric_count = 1;
    assert_string_equal(answer(), "The metric0 is 500 frames/s.");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        REPORT_TEST(overlap_is_told_of_the_best_level_alone),
        REPORT_TEST(overlap_is_never_more_than_all_and_not_judged_where_little_can_be_hidden),
        REPORT_TEST(a_flag_is_named_with_its_variable),
        REPORT_TEST(a_copy_bounds_the_pipeline_if_it_outlasts_all_kernels_together),
        REPORT_TEST(kernels_share_the_gpu_and_so_outweigh_a_longer_copy),
        REPORT_TEST(stages_that_are_absent_or_not_measured_add_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
