/* A series that is flat so far may still step, and no test can foresee that. So the level must have held for
 * a stretch that is long by the work's own measure. The stretch is cut into parts, whose medians must agree
 * within a tolerance and their noise. */
#include "kernels/worker/steady.h"

#include "base/median.h"

#include <math.h>

enum {
    PARTS = 3,
    USUAL_STRETCH = 21, /* in repetitions, unless they outlast longest_stretch_s */
    LEAST_FOR_NOISE = 6,
    LEAST_FOR_ERROR = 10,
    CHECKS_PER_DOUBLING = 16,
    MOST_SAMPLED = 240, /* so that judging takes microseconds, however long the series */
};

/* Clocks and power follow the load, so work that keeps the device busy is watched for longer than work that
 * leaves it idle between repetitions. */
static const double stretch_in_works = 100;
static const double shortest_stretch_s = 5e-3;
static const double longest_stretch_s = 0.3;

static const double level_tolerance = 0.01;

/* For normal noise with a standard deviation of 1. */
static const double error_of_median = 1.25;   /* times the root of the count */
static const double range_of_three = 3.3;     /* in 95% of cases */
static const double quartile_of_bends = 2.82; /* the upper one of |a - 2b + c| */
static const double interquartile_range = 1.35;

bool steady_is_due(size_t count) {
    size_t step = 1;
    while (step * 2 * CHECKS_PER_DOUBLING <= count) {
        step *= 2;
    }
    return count % step == 0;
}

/* Members of evenly spread repetitions, each in an array of its own. */
typedef struct {
    double value[MOST_SAMPLED], work_s[MOST_SAMPLED], pace_s[MOST_SAMPLED], clock_mhz[MOST_SAMPLED];
    size_t count;
} Columns;

static void sample_latest(Repetitions series, size_t count, Columns *sample) {
    sample->count = count < MOST_SAMPLED ? count : MOST_SAMPLED;
    for (size_t i = 0; i < sample->count; i++) {
        const Repetition *repetition = &series.items[series.count - count + i * count / sample->count];
        sample->value[i] = repetition->value;
        sample->work_s[i] = repetition->work_s;
        sample->pace_s[i] = repetition->pace_s;
        sample->clock_mhz[i] = repetition->clock_mhz;
    }
}

/* Second differences see neither a trend nor, but for two of them, a step. */
static double noise_of(const double *values, size_t count) {
    if (count < LEAST_FOR_NOISE) {
        return 0;
    }
    size_t bend_count = count - 2;
    double bends[MOST_SAMPLED];
    for (size_t i = 0; i < bend_count; i++) {
        bends[i] = fabs(values[i] - 2 * values[i + 1] + values[i + 2]);
    }
    median(bends, bend_count);
    return bends[(bend_count - 1) * 3 / 4] / quartile_of_bends;
}

/* It reorders `values`. */
static bool is_level(double *values, size_t count) {
    double noise = noise_of(values, count);
    size_t length = count / PARTS;
    double low = INFINITY;
    double high = -INFINITY;
    for (size_t part = 1; part <= PARTS; part++) {
        double level = median(values + count - part * length, length);
        low = fmin(low, level);
        high = fmax(high, level);
    }
    return high - low <=
           level_tolerance * fabs(high) + range_of_three * error_of_median * noise / sqrt((double)length);
}

/* In repetitions like those of the sample, which it reorders. */
static double least_stretch(Columns *sample) {
    double pace_s = median(sample->pace_s, sample->count);
    double work_s = median(sample->work_s, sample->count);
    double stretch_s = fmax(fmax(stretch_in_works * work_s, USUAL_STRETCH * pace_s), shortest_stretch_s);
    return fmax(PARTS, round(fmin(stretch_s, longest_stretch_s) / pace_s));
}

bool steady_holds(Repetitions series) {
    Columns sample;
    size_t half = (series.count + 1) / 2;
    sample_latest(series, half, &sample);
    double stretch = fmax(least_stretch(&sample), (double)half);
    if (stretch > (double)series.count) {
        return false;
    }
    sample_latest(series, (size_t)stretch, &sample);
    return is_level(sample.value, sample.count) && is_level(sample.clock_mhz, sample.count);
}

double steady_median_error(Repetitions series) {
    if (series.count < LEAST_FOR_ERROR) {
        return (double)NAN;
    }
    Columns sample;
    sample_latest(series, series.count, &sample);
    double middle = median(sample.value, sample.count);
    size_t quarter = sample.count / 4;
    double deviation =
        (sample.value[sample.count - 1 - quarter] - sample.value[quarter]) / interquartile_range;
    return error_of_median * deviation / sqrt((double)series.count) / fabs(middle);
}
