/* How far an array of results lies from the expected one. For C and CUDA. */
#pragma once

#include "kernels/protocol/contents.h"
#include "kernels/worker/tally.h"

/* By how much one float may differ. Integers must be equal. */
typedef struct {
    double relative; /* to the expected value */
    double absolute; /* the larger of the two holds */
    bool takes_nan;  /* where NaN is expected. Poison that both kernels left alone is always right */
} Allowance;

/* Starts as {0}. */
typedef struct {
    Tally right;    /* counting these, not the wrong ones, keeps a check that never ran from passing */
    Tally finite;   /* of the expected floats */
    Tally checksum; /* of the expected array */
    /* Means over all elements, to which those that are not finite add nothing. For integers, the error is
     * the share that differs. */
    double error;
    double magnitude;         /* of the expected floats */
    double inexact;           /* the share of floats that are not equal */
    double inexact_magnitude; /* what those add to the magnitude */
    struct {
        size_t position; /* its index plus 1, or 0 for none */
        uint64_t actual_bits;
        uint64_t expected_bits;
    } first_wrong;
} Distance;

/* The checksum is the sum of these. They are mixed, or two changes of a double's sign would cancel. */
static inline ON_HOST_AND_DEVICE uint64_t distance_checksum_term(uint64_t bits, size_t index) {
    uint64_t term = (bits ^ bits >> 32 ^ index * UINT64_C(0x9E3779B97F4A7C15)) * UINT64_C(0xBF58476D1CE4E5B9);
    return term ^ term >> 29;
}

/* Each `distance` gets its elements in rising order. */
static inline ON_HOST_AND_DEVICE void distance_add(Distance *distance, Contents contents, Allowance allowance,
                                                   const void *actual, const void *expected, size_t index) {
    uint64_t actual_bits = number_load(contents.format, actual, index);
    uint64_t expected_bits = number_load(contents.format, expected, index);
    double weight = 1 / (double)contents.count;
    bool is_right = actual_bits == expected_bits;
    if (contents.format.fraction_bits) {
        double value = float_value(contents.format, actual_bits);
        double wanted = float_value(contents.format, expected_bits);
        double error = fabs(value - wanted);
        bool is_unwritten = contents_is_poison(contents, index, actual_bits);
        if (isfinite(wanted)) {
            is_right = error <= fmax(allowance.relative * fabs(wanted), allowance.absolute);
            distance->finite++;
            distance->magnitude += fabs(wanted) * weight;
            distance->error += isfinite(error) ? error * weight : 0;
            distance->inexact += error > 0 ? weight : 0;
            distance->inexact_magnitude += error > 0 ? fabs(wanted) * weight : 0;
        } else if (isnan(wanted) && isnan(value)) {
            bool is_left = contents_is_poison(contents, index, expected_bits);
            is_right = is_unwritten || is_left ? is_right : allowance.takes_nan;
        }
    } else {
        distance->error += is_right ? 0 : weight;
    }
    distance->right += is_right;
    distance->checksum += distance_checksum_term(expected_bits, index);
    if (!is_right && !distance->first_wrong.position) {
        distance->first_wrong.position = index + 1;
        distance->first_wrong.actual_bits = actual_bits;
        distance->first_wrong.expected_bits = expected_bits;
    }
}

/* Joins two parts of one array. */
static inline ON_HOST_AND_DEVICE void distance_join(Distance *distance, const Distance *other) {
    distance->right += other->right;
    distance->finite += other->finite;
    distance->checksum += other->checksum;
    distance->error += other->error;
    distance->magnitude += other->magnitude;
    distance->inexact += other->inexact;
    distance->inexact_magnitude += other->inexact_magnitude;
    size_t position = other->first_wrong.position;
    if (position && (!distance->first_wrong.position || position < distance->first_wrong.position)) {
        distance->first_wrong = other->first_wrong;
    }
}
