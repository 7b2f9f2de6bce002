/* Coarse and two-peaked noise, in which rounds agree by chance. Simulated samples go through the real search
 * for the resolution and the real estimators. docs/guarantees.md gives the figures that this prints. */
#include "base/arena.h"
#include "base/median.h"
#include "reports/stats/estimate.h"
#include "tests/statistics/gaussian.h"
#include "tests/unit.h"

enum { TRIALS = 500, CELLS = 30, LEVELS = 10, MAX_ROUNDS = 10, MAX_REPETITIONS = 4 };

static const size_t round_counts[] = {3, 5, 10};

typedef struct {
    const char *name;
    double time_s;
    double noise;      /* the standard deviation between rounds, as a share */
    double slow_share; /* of the rounds, which take `slow_factor` times as long */
    double slow_factor;
    size_t plain_cells; /* so many of every ten cells have no slow rounds */
    double tick_s;      /* 0 for exact times */
    size_t repetitions; /* 0 for one */
    bool printed;       /* in milliseconds, by a program */
    bool as_rate;
    bool ignores_resolution;
} World;

typedef struct {
    double rounds[CELLS][MAX_ROUNDS];
    Resolution resolutions[CELLS];
} Run;

static double sample_of(const World *world, Random *random, double time_s) {
    time_s *= world->repetitions > 1 ? exp(world->noise * gaussian(random)) : 1;
    time_s = world->tick_s > 0 ? round(time_s / world->tick_s) * world->tick_s : time_s;
    return world->as_rate ? 4096 / time_s : time_s;
}

/* The last cell takes `factor` times as long. */
static Run measure(const World *world, Random *random, size_t cells, size_t rounds, double factor) {
    Run run = {0};
    Grain grains[CELLS];
    SharedGrain shared = {0};
    size_t repetitions = world->repetitions ? world->repetitions : 1;
    for (size_t c = 0; c < cells; c++) {
        double samples[MAX_ROUNDS * MAX_REPETITIONS];
        for (size_t r = 0; r < rounds; r++) {
            bool slow = random_unit(random) < world->slow_share && c % 10 >= world->plain_cells;
            double time_s = world->time_s * (c + 1 == cells ? factor : 1) * (slow ? world->slow_factor : 1) *
                            exp(world->noise * gaussian(random));
            for (size_t i = 0; i < repetitions; i++) {
                samples[r * repetitions + i] = sample_of(world, random, time_s);
            }
            run.rounds[c][r] = median(&samples[r * repetitions], repetitions);
        }
        grains[c] = grain_of(samples, rounds * repetitions, world->printed ? 0.001 : 0);
        grain_share(&shared, grains[c]);
    }
    for (size_t c = 0; c < cells && !world->ignores_resolution; c++) {
        run.resolutions[c] = resolution_of(grains[c], shared);
    }
    return run;
}

/* The share of comparisons of two runs in which the gate fires: on the last cell, if that was slowed. */
static double gate_rate(World world, size_t rounds, double factor) {
    Random random = {1};
    int fired = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        Run a = measure(&world, &random, CELLS, rounds, 1);
        Run b = measure(&world, &random, CELLS, rounds, factor);
        UnpairedSeries series[CELLS];
        UnpairedOutcome outcomes[CELLS];
        for (size_t c = 0; c < CELLS; c++) {
            series[c] = (UnpairedSeries){{a.rounds[c], b.rounds[c]},
                                         {rounds, rounds},
                                         0.02,
                                         world.as_rate,
                                         {a.resolutions[c], b.resolutions[c]}};
        }
        estimate_unpaired(series, CELLS, outcomes);
        bool any = false;
        for (size_t c = factor > 1 ? CELLS - 1 : 0; c < CELLS; c++) {
            any = any || outcomes[c].regression;
        }
        fired += any;
    }
    return fired / (double)TRIALS;
}

/* Shares of the experiments, whose levels are all alike. */
typedef struct {
    double differs; /* some level is called better or worse */
    double covered; /* the first cell's interval holds the truth */
} Rates;

static Rates level_rates(World world, size_t levels, size_t rounds) {
    Random random = {2};
    double time_s = world.time_s * pow(world.slow_factor, world.slow_share);
    double truth = world.as_rate ? 4096 / time_s : time_s;
    Rates rates = {0};
    for (int trial = 0; trial < TRIALS; trial++) {
        Run run = measure(&world, &random, levels, rounds, 1);
        Series series[LEVELS];
        LevelOutcome outcomes[LEVELS];
        for (size_t i = 0; i < levels; i++) {
            series[i] = (Series){run.rounds[i], 0, world.as_rate, run.resolutions[i], NULL};
        }
        estimate_levels(series, levels, rounds, 0.02, outcomes);
        bool differs = false;
        for (size_t i = 1; i < levels; i++) {
            differs =
                differs || outcomes[i].verdict == VERDICT_BETTER || outcomes[i].verdict == VERDICT_WORSE;
        }
        rates.differs += differs / (double)TRIALS;
        rates.covered +=
            (outcomes->estimate.low <= truth && truth <= outcomes->estimate.high) / (double)TRIALS;
    }
    return rates;
}

typedef struct {
    double gate;     /* false alarms of 30 cells */
    double verdicts; /* false alarms within a run: the higher of 2 and of 10 levels */
    double covered;
} Calibration;

static Calibration calibrate(World world, size_t rounds) {
    double gate = gate_rate(world, rounds, 1);
    Rates two = level_rates(world, 2, rounds);
    Rates ten = level_rates(world, LEVELS, rounds);
    print_message("%s, %zu rounds: gate %.1f%%, 2 levels %.1f%%, 10 levels %.1f%%, cell covered %.1f%%\n",
                  world.name, rounds, 100 * gate, 100 * two.differs, 100 * ten.differs, 100 * ten.covered);
    return (Calibration){gate, fmax(two.differs, ten.differs), ten.covered};
}

static const World whole_ms = {"10.5 ms ± 3% in whole ms", .time_s = 0.0105, .noise = 0.03, .tick_s = 0.001,
                               .printed = true};
static const World two_peaks = {"half of the rounds 20% slower", .time_s = 0.01, .noise = 0.005,
                                .slow_share = 0.5, .slow_factor = 1.2};

TEST(coarse_values_raise_few_false_alarms_and_their_intervals_cover_the_truth) {
    const World worlds[] = {
        whole_ms,
        {"10.3 ms ± 1% in whole ms, 4 repetitions", .time_s = 0.0103, .noise = 0.01, .tick_s = 0.001,
         .printed = true, .repetitions = 4},
        {"10.5 ms ± 10% in whole ms", .time_s = 0.0105, .noise = 0.1, .tick_s = 0.001, .printed = true},
        {"1.5 ms ± 3% in whole ms", .time_s = 0.0015, .noise = 0.03, .tick_s = 0.001, .printed = true},
        {"a rate from 5.6 µs ± 3% in ticks of 1.024 µs", .time_s = 5.6e-6, .noise = 0.03, .tick_s = 1.024e-6,
         .as_rate = true},
    };
    for (size_t w = 0; w < COUNT_OF(worlds); w++) {
        for (size_t r = 0; r < COUNT_OF(round_counts); r++) {
            Calibration found = calibrate(worlds[w], round_counts[r]);
            assert_true(found.gate <= 0.025 && found.verdicts <= 0.06 && found.covered >= 0.93);
        }
    }
    World flawed = whole_ms;
    flawed.ignores_resolution = true;
    assert_false(level_rates(flawed, LEVELS, 3).covered >= 0.93);
}

/* A cell's own interval is printed and not checked: rounds that all missed a mode cannot tell of it. */
TEST(two_peaks_in_every_cell_raise_few_false_alarms) {
    World rare = two_peaks;
    rare.name = "a fifth of the rounds 20% slower";
    rare.slow_share = 0.2;
    for (size_t r = 0; r < COUNT_OF(round_counts); r++) {
        Calibration even = calibrate(two_peaks, round_counts[r]);
        Calibration uneven = calibrate(rare, round_counts[r]);
        assert_true(fmax(even.gate, uneven.gate) <= 0.025 && fmax(even.verdicts, uneven.verdicts) <= 0.06);
    }
}

/* The rates at fewer rounds are printed, as the limits that the docs state. */
TEST(ten_rounds_hold_the_gate_where_peaks_are_blurred_or_in_few_cells) {
    World blurred = two_peaks;
    blurred.noise = 0.02;
    World few = two_peaks;
    few.plain_cells = 8;
    for (size_t r = 0; r < COUNT_OF(round_counts); r++) {
        double of_blurred = gate_rate(blurred, round_counts[r], 1);
        double of_few = gate_rate(few, round_counts[r], 1);
        print_message("%zu rounds: gate %.1f%% with blurred peaks, %.1f%% with peaks in 6 cells\n",
                      round_counts[r], 100 * of_blurred, 100 * of_few);
        assert_true(round_counts[r] < 10 || fmax(of_blurred, of_few) <= 0.025);
    }
}

TEST(real_regressions_are_still_caught) {
    assert_true(gate_rate(whole_ms, 3, 2) >= 0.95);
    assert_true(gate_rate(whole_ms, 5, 1.5) >= 0.95);
    assert_true(gate_rate(two_peaks, 5, 2) >= 0.95);
    /* Rare outliers are no reason to doubt a cell that has none, as 0.95^6 = 74% of the cells do. */
    World outliers = {.time_s = 0.01, .noise = 0.005, .slow_share = 0.05, .slow_factor = 2};
    assert_true(gate_rate(outliers, 3, 1.2) >= 0.7);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(coarse_values_raise_few_false_alarms_and_their_intervals_cover_the_truth),
        cmocka_unit_test(two_peaks_in_every_cell_raise_few_false_alarms),
        cmocka_unit_test(ten_rounds_hold_the_gate_where_peaks_are_blurred_or_in_few_cells),
        cmocka_unit_test(real_regressions_are_still_caught),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
