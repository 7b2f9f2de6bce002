/* The worker's decisions on warm-ups and timed repetitions, with series that are played to them. */
#include "base/arena.h"
#include "base/random.h"
#include "kernels/worker/enough.h"
#include "kernels/worker/warmup.h"
#include "tests/unit.h"

#include <math.h>

/* Work whose time goes from `first_s` to `last_s`: in one step after `step` repetitions, or else by a decay
 * with the time constant `decay_s`. */
typedef struct {
    double first_s, last_s;
    size_t step;
    double decay_s;
    double growth;     /* by this share in each repetition */
    double noise;      /* the standard deviation, as a share */
    double overhead_s; /* untimed, in each repetition */
    double ramp_s;     /* the clock triples in this time */
    uint64_t seed;
} Work;

typedef struct {
    size_t warmups, timed;
    double warmup_s, timed_s;
    double first_timed_s;
    bool is_unsteady;
} Round;

static const Job automatic = {
    .warmup = 3, .steady_limit_s = 150, .repetitions = 5, .min_time_s = 0.1, .enough_error = 0.002};

static Repetition repeat(Work work, size_t index, double now_s, Random *random) {
    double left = work.decay_s > 0 ? exp(-now_s / work.decay_s) : index < work.step;
    double normal = -6;
    for (int i = 0; i < 12; i++) {
        normal += random_unit(random);
    }
    double time_s = (work.last_s + (work.first_s - work.last_s) * left) * (1 + work.growth * (double)index) *
                    (1 + work.noise * normal);
    return (Repetition){time_s, time_s, time_s + work.overhead_s,
                        .clock_mhz = now_s < work.ramp_s ? 600 + 1200 * now_s / work.ramp_s : 1800};
}

static Round play(Job job, Work work) {
    Arena arena = {0};
    Random random = {work.seed};
    Measurement measurement = {.job = &job};
    Repetitions series = {0};
    Round round = {0};
    while (!warmup_is_over(&measurement, series, round.warmup_s)) {
        Repetition next = repeat(work, round.warmups++, round.warmup_s, &random);
        *ARENA_PUSH(&arena, series.items, series.count) = next;
        round.warmup_s += next.pace_s;
    }
    do {
        Repetition next = repeat(work, series.count, round.warmup_s + round.timed_s, &random);
        *ARENA_PUSH(&arena, series.items, series.count) = next;
        round.first_timed_s = round.timed++ ? round.first_timed_s : next.work_s;
        round.timed_s += next.pace_s;
    } while (!repetitions_are_enough(&measurement, series, round.warmups, round.timed_s));
    round.is_unsteady = measurement.causes & CAUSE_BIT(CAUSE_UNSTEADY);
    arena_clear(&arena);
    return round;
}

/* At 11.2 and 8.8 ms, this is what users of Triton's do_bench reported. */
TEST(thirteen_slow_repetitions_are_all_warm_ups) {
    for (uint64_t seed = 0; seed < 200; seed++) {
        double unit_s = pow(10, -3 - (double)(seed % 4));
        Round round =
            play(automatic, (Work){11.2 * unit_s, 8.8 * unit_s, 13, .noise = 0.002 * (double)(seed % 7),
                                   .overhead_s = 4e-4, .seed = seed});
        assert_close(round.first_timed_s, 8.8 * unit_s, 0.06);
        assert_true(!round.is_unsteady && round.warmup_s < 0.8);
    }
}

TEST(a_fast_start_that_fades_is_waited_out) {
    for (uint64_t seed = 0; seed < 50; seed++) {
        Round round = play(automatic, (Work){0.017, 0.02, .decay_s = 0.3, .noise = 0.002, .seed = seed});
        assert_close(round.first_timed_s, 0.02, 0.02);
        assert_false(round.is_unsteady);
    }
}

TEST(a_rising_clock_is_waited_out_though_the_time_is_flat) {
    assert_in_range(1000 * play(automatic, (Work){.last_s = 5e-3, .ramp_s = 1}).warmup_s, 1000, 2200);
}

TEST(work_that_never_settles_ends_at_the_cap_and_says_so) {
    Round round = play(automatic, (Work){.last_s = 0.01, .growth = 0.002, .noise = 0.002});
    assert_true(round.is_unsteady);
    assert_close(round.warmup_s, 3, 0.02);

    Job hurried = automatic;
    hurried.steady_limit_s = 0.5;
    assert_close(play(hurried, (Work){.last_s = 0.01, .growth = 0.002}).warmup_s, 0.5, 0.03);
}

TEST(noise_alone_is_steady_at_any_pace) {
    size_t unsteady = 0;
    for (uint64_t seed = 0; seed < 300; seed++) {
        Work work = {
            .last_s = pow(10, -(double)(seed % 6)), .noise = 0.02 * (double)(seed % 5), .seed = seed};
        unsteady += play(automatic, work).is_unsteady;
    }
    assert_in_range(unsteady, 0, 3);
}

TEST(long_work_needs_few_warm_ups_and_a_first_call_that_compiles_adds_one) {
    assert_int_equal(play(automatic, (Work){.last_s = 5}).warmups, 3);
    Round round = play(automatic, (Work){60, 5, .step = 1});
    assert_true(round.warmups == 4 && !round.is_unsteady);
}

TEST(a_short_quiet_kernel_takes_a_fraction_of_min_time) {
    Round round = play(automatic, (Work){.last_s = 5e-6, .noise = 0.003, .overhead_s = 4e-4});
    assert_true(round.warmup_s + round.timed_s < 0.02);
}

TEST(noisy_work_fills_min_time) {
    assert_true(play(automatic, (Work){.last_s = 1e-3, .noise = 0.05}).timed_s >= 0.1);
}

TEST(repetitions_that_agree_do_not_end_within_a_slow_start) {
    Job job = automatic;
    job.steady_limit_s = 0;
    Round round = play(job, (Work){1.12e-4, 0.88e-4, .step = 60});
    assert_true(round.warmups == 3 && round.timed > (size_t)2 * 57);
}

TEST(what_is_written_holds_exactly) {
    Work quiet = {.last_s = 1.0 / 1024};
    Round counted = play((Job){.warmup = 2, .repetitions = 500}, quiet);
    assert_true(counted.warmups == 2 && counted.timed == 500);
    Round timed = play((Job){.warmup = 1, .warmup_s = 0.5, .repetitions = 5, .min_time_s = 1}, quiet);
    assert_true(timed.warmups == 512 && timed.timed == 1024);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(thirteen_slow_repetitions_are_all_warm_ups),
        cmocka_unit_test(a_fast_start_that_fades_is_waited_out),
        cmocka_unit_test(a_rising_clock_is_waited_out_though_the_time_is_flat),
        cmocka_unit_test(work_that_never_settles_ends_at_the_cap_and_says_so),
        cmocka_unit_test(noise_alone_is_steady_at_any_pace),
        cmocka_unit_test(long_work_needs_few_warm_ups_and_a_first_call_that_compiles_adds_one),
        cmocka_unit_test(a_short_quiet_kernel_takes_a_fraction_of_min_time),
        cmocka_unit_test(noisy_work_fills_min_time),
        cmocka_unit_test(repetitions_that_agree_do_not_end_within_a_slow_start),
        cmocka_unit_test(what_is_written_holds_exactly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
