/* Simulated hosts whose speed steps, and cells that leave a state to the next, through the real estimator and
 * the real rule of a trial. Time counts in repetitions. */
#include "base/median.h"
#include "reports/stats/carry_over.h"
#include "reports/stats/ranking.h"
#include "tests/statistics/gaussian.h"
#include "tests/unit.h"

#include <stdio.h>

enum { EXPERIMENTS = 1000, ROUNDS = 5, REPETITIONS = 60 };

static const double tolerance = 0.02;

typedef struct {
    double effect;     /* how much longer the second level takes */
    double step;       /* how much a burst slows both. Bursts and pauses last 15 to 150 repetitions */
    double noise;      /* of one repetition */
    double luck;       /* of a cell in a round */
    double carry_over; /* how much the second level is slowed after many repetitions of the first */
    double memory;     /* in how many repetitions that fades; 1 if only the one before counts */
} World;

typedef struct {
    const World *world;
    Random *random;
    bool is_busy;
    double until_step;
    double state; /* from 0 to 1: what the first level has left */
} Host;

static double repeat(Host *host, size_t level) {
    const World *world = host->world;
    if (--host->until_step <= 0) {
        host->is_busy = !host->is_busy;
        host->until_step = 15 + 135 * random_unit(host->random);
    }
    double time = (level ? (1 + world->effect) * (1 + world->carry_over * host->state) : 1) *
                  (host->is_busy ? 1 + world->step : 1) * exp(world->noise * gaussian(host->random));
    host->state += ((level ? 0 : 1) - host->state) / fmax(1, world->memory);
    return time;
}

static Host host_of(const World *world, Random *random) {
    return (Host){world, random, random_unit(random) < 0.5, .until_step = 100 * random_unit(random)};
}

static bool passes_trial(Host *host) {
    TrialMetric metrics[2] = {0};
    size_t first_level = random_unit(host->random) < 0.5;
    for (size_t turn = 0; turn < 2; turn++) {
        for (size_t i = 0; i < REPETITIONS + TRIAL_BLOCK_END; i++) {
            metrics[turn].block_end[i % TRIAL_BLOCK_END] = repeat(host, turn ^ first_level);
        }
    }
    TrialState states[2] = {TRIAL_OPEN, TRIAL_OPEN};
    for (size_t turn = 0; turn % 2 || states[0] != TRIAL_PASSED || states[1] != TRIAL_PASSED; turn++) {
        double stretch[TRIAL_STRETCH];
        for (size_t i = 0; i < TRIAL_STRETCH; i++) {
            stretch[i] = repeat(host, turn % 2 ^ first_level);
        }
        states[turn % 2] =
            trial_add_stretch(&metrics[turn % 2], stretch[0], stretch[TRIAL_STRETCH - 1], tolerance);
        if (states[turn % 2] == TRIAL_FAILED) {
            return false;
        }
    }
    return true;
}

static LevelOutcome measure(Host *host, bool in_slices) {
    double times[2][ROUNDS][REPETITIONS];
    double rounds[2][ROUNDS];
    Slices slices[2][ROUNDS];
    for (size_t r = 0; r < ROUNDS; r++) {
        double luck = exp(host->world->luck * gaussian(host->random));
        for (size_t i = 0; i < (size_t)2 * REPETITIONS; i++) {
            size_t level = (in_slices ? i % 2 : i / REPETITIONS) ^ r % 2;
            times[level][r][in_slices ? i / 2 : i % REPETITIONS] = repeat(host, level) * (level ? luck : 1);
        }
        for (size_t level = 0; level < 2; level++) {
            double sorted[REPETITIONS];
            rounds[level][r] = median(memcpy(sorted, times[level][r], sizeof sorted), REPETITIONS);
            slices[level][r] = (Slices){times[level][r], in_slices ? REPETITIONS : 0};
        }
    }
    LevelOutcome outcomes[2];
    estimate_levels((Series[]){{rounds[0], .slices = slices[0]}, {rounds[1], .slices = slices[1]}}, 2, ROUNDS,
                    0.001, outcomes);
    return outcomes[1];
}

typedef struct {
    double covered;
    double worse;
    double arm; /* the median */
} Rates;

static Rates simulate(World world, bool in_slices) {
    Random random = {20260102};
    Rates rates = {0};
    double arms[EXPERIMENTS];
    for (size_t n = 0; n < EXPERIMENTS; n++) {
        Host host = host_of(&world, &random);
        LevelOutcome outcome = measure(&host, in_slices);
        bool covers = outcome.change.low <= 1 + world.effect && 1 + world.effect <= outcome.change.high;
        rates.covered += covers / (double)EXPERIMENTS;
        rates.worse += (outcome.verdict == VERDICT_WORSE) / (double)EXPERIMENTS;
        arms[n] = estimate_margin(outcome.change);
    }
    rates.arm = median(arms, EXPERIMENTS);
    printf("%s: covered %.3f, worse %.3f, arm %.5f\n", in_slices ? "slices" : "blocks", rates.covered,
           rates.worse, rates.arm);
    return rates;
}

static double share_of_passed_trials(World world) {
    Random random = {20260103};
    double share = 0;
    for (size_t n = 0; n < EXPERIMENTS; n++) {
        Host host = host_of(&world, &random);
        share += passes_trial(&host) / (double)EXPERIMENTS;
    }
    printf("step %g, noise %g, carry-over %g, memory %g: %.3f of trials pass\n", world.step, world.noise,
           world.carry_over, world.memory, share);
    return share;
}

static void slices_cover_the_truth_and_are_narrower_under_steps(void **state) {
    (void)state;
    const World worlds[] = {{.step = 0.04, .noise = 0.002},
                            {.step = 1, .noise = 0.002},
                            {.step = 0.04, .noise = 0.002, .luck = 0.002}};
    for (size_t i = 0; i < COUNT_OF(worlds); i++) {
        Rates sliced = simulate(worlds[i], true);
        assert_true(sliced.covered >= 0.93);
        assert_true(5 * sliced.arm <= simulate(worlds[i], false).arm);
    }
}

static void slices_find_half_a_percent_under_steps(void **state) {
    (void)state;
    const World world = {.effect = 0.005, .step = 0.25, .noise = 0.002};
    assert_true(simulate(world, true).worse >= 0.95);
    assert_true(simulate(world, false).worse <= 0.2);
}

static void carry_over_misleads_slices(void **state) {
    (void)state;
    const World world = {.noise = 0.002, .carry_over = 0.05, .memory = 1};
    assert_true(simulate(world, true).covered <= 0.01);
    assert_true(simulate(world, false).covered >= 0.93);
}

static void a_trial_passes_cells_that_leave_nothing(void **state) {
    (void)state;
    assert_true(share_of_passed_trials((World){.noise = 0.002}) >= 0.99);
    assert_true(share_of_passed_trials((World){.step = 0.25, .noise = 0.002}) >= 0.8);
}

static void a_trial_refuses_carry_over_beyond_the_tolerance(void **state) {
    (void)state;
    const double memories[] = {1, 4, 20};
    const double noises[] = {0.002, 0.01, 0.05};
    for (size_t m = 0; m < COUNT_OF(memories); m++) {
        for (size_t n = 0; n < COUNT_OF(noises); n++) {
            const World world = {.step = 0.25, .noise = noises[n], .carry_over = 0.05, .memory = memories[m]};
            assert_true(share_of_passed_trials(world) <= 0.02);
        }
    }
}

/* The median of the pairs' ratios would be exactly 1 in every round. */
static void a_level_that_is_slow_more_often_is_worse(void **state) {
    (void)state;
    double fast[] = {1, 1, 1, 1, 1, 1, 2, 2, 2, 2};
    double slow[] = {2, 2, 2, 2, 1, 1, 1, 2, 2, 2};
    LevelOutcome outcomes[2];
    estimate_levels((Series[]){{(double[]){1, 1}, .slices = (Slices[]){{fast, 10}, {fast, 10}}},
                               {(double[]){2, 2}, .slices = (Slices[]){{slow, 10}, {slow, 10}}}},
                    2, 2, tolerance, outcomes);
    assert_int_equal(outcomes[1].verdict, VERDICT_WORSE);
}

static void slices_rank_levels_whose_own_figures_are_swapped(void **state) {
    (void)state;
    double better[] = {1, 1, 2, 2, 2};
    double worse[] = {1.1, 1.1, 1.1, 2.2, 2.2};
    Ranking rankings[2];
    ranking_find((Series[]){{(double[]){2, 2}, .slices = (Slices[]){{better, 5}, {better, 5}}},
                            {(double[]){1.1, 1.1}, .slices = (Slices[]){{worse, 5}, {worse, 5}}}},
                 2, 2, tolerance, rankings);
    assert_int_equal(rankings[0].standing, STANDING_BEST);
    assert_int_equal(rankings[1].standing, STANDING_BEHIND);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(slices_cover_the_truth_and_are_narrower_under_steps),
        cmocka_unit_test(slices_find_half_a_percent_under_steps),
        cmocka_unit_test(carry_over_misleads_slices),
        cmocka_unit_test(a_trial_passes_cells_that_leave_nothing),
        cmocka_unit_test(a_trial_refuses_carry_over_beyond_the_tolerance),
        cmocka_unit_test(a_level_that_is_slow_more_often_is_worse),
        cmocka_unit_test(slices_rank_levels_whose_own_figures_are_swapped),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
