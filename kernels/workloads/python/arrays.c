#include "kernels/workloads/python/arrays.h"

#include "base/text.h"

/* Python widens it to bfloat16. Its steps are up to a quarter of the value. */
static const ElementType float8 = {"float8", .fraction_bits = 2, .tolerance = 0.3, .mean_error = 0.05};

static bool measure_on_host(const void *actual, const void *expected, Contents contents, Allowance allowance,
                            Distance *distance, Error *error) {
    (void)error;
    Distance sum = {0};
    for (size_t i = 0; i < contents.count; i++) {
        distance_add(&sum, contents, allowance, actual, expected, i);
    }
    *distance = sum;
    return true;
}

/* Sets the first `count` elements of each array in `actual` against the baseline's. */
static bool measure(const ResultPair *pair, CompareRule rule, Scale scale, const void *const *actual,
                    size_t count, Distances *distances, Error *error) {
    MeasureDistance *measure_one = pair->measure ? pair->measure : measure_on_host;
    Contents contents = rule.contents;
    contents.count = count;
    *distances = (Distances){.count = pair->draws, .elements = count};
    bool ok = true;
    for (unsigned i = 0; ok && i < pair->draws; i++) {
        ok = measure_one(actual[i], pair->expected[i], contents, match_allowance(rule, scale),
                         &distances->draws[i], error);
    }
    return ok;
}

/* Finds the scale of the result, and tries the check on the baseline's results for other inputs. Where there
 * are no others, the result's second half stands in. */
static bool calibrate(const ResultPair *pair, CompareRule rule, Scale *scale, Judgement *judgement) {
    Error *error = &judgement->reason;
    const void *others[MAX_DRAWS];
    for (unsigned i = 0; i < pair->draws; i++) {
        others[i] = pair->expected[(i + 1) % pair->draws];
    }
    size_t count = pair->count;
    Distances distances;
    if (!measure(pair, rule, (Scale){0}, others, count, &distances, error)) {
        return false;
    }
    *scale = match_scale(&distances);
    if (!pair->inputs_vary) {
        for (unsigned i = 0; i < pair->draws; i++) {
            others[i] = (const char *)others[i] + count / 2 * rule.type->bytes;
        }
        count -= count / 2;
        if (!measure(pair, rule, *scale, others, count, &distances, error)) {
            return false;
        }
        scale->spread = match_scale(&distances).spread;
    }
    bool ok = measure(pair, rule, *scale, others, count, &distances, error);
    judgement->moves = scale->spread > 0;
    judgement->tells =
        (!pair->inputs_vary && pair->count == 1) || match_judge(rule, *scale, &distances) >= MATCH_WRONG;
    return ok;
}

bool gpuexp_python_judge(const ResultPair *pair, Judgement *judgement) {
    const ElementType *type = element_find(pair->type);
    CompareRule rule = {.name = pair->name,
                        .type = type,
                        .contents = {START_COPIED, pair->count, .format = element_format(type)},
                        .is_strict = true};
    const ElementType *rounds_to = !pair->rounds_to || !type->fraction_bits   ? NULL
                                   : text_equal(pair->rounds_to, float8.name) ? &float8
                                                                              : element_find(pair->rounds_to);
    match_set_limits(&rule, pair->tolerance, rounds_to, pair->terms);
    Scale scale;
    Distances distances;
    if (!calibrate(pair, rule, &scale, judgement) ||
        !measure(pair, rule, scale, pair->actual, pair->count, &distances, &judgement->reason)) {
        return false;
    }
    judgement->is_wrong = match_judge(rule, scale, &distances) != MATCH_CLOSE;
    judgement->is_void = type->fraction_bits && !scale.has_finite;
    judgement->is_dwarfed = match_is_dwarfed(scale, &distances);
    error_set(&judgement->reason, MATCH_DWARFED_TEXT, rule.name);
    if (judgement->is_wrong) {
        Arena arena = {0};
        error_set(&judgement->reason, "%s", match_describe(&arena, rule, scale, &distances));
        arena_clear(&arena);
    }
    return true;
}

unsigned gpuexp_python_draws(size_t count, double tolerance) {
    CompareRule rule = {.type = element_types, .contents.count = count};
    match_set_limits(&rule, tolerance, NULL, 1);
    return rule.draws;
}

void gpuexp_python_widen(const void *array, const char *type, size_t count, bool as_float, void *wide) {
    const ElementType *element = element_find(type);
    NumberFormat format = element_format(element);
    unsigned unused_bits = 64 - 8 * format.bytes;
    for (size_t i = 0; i < count; i++) {
        uint64_t bits = number_load(format, array, i);
        int64_t integer = element->is_signed ? (int64_t)(bits << unused_bits) >> unused_bits : (int64_t)bits;
        if (as_float) {
            ((double *)wide)[i] = format.fraction_bits ? float_value(format, bits)
                                  : element->is_signed ? (double)integer
                                                       : (double)bits;
        } else {
            ((int64_t *)wide)[i] = integer;
        }
    }
}

uint64_t gpuexp_python_checksum(const void *array, unsigned word_bytes, size_t count) {
    uint64_t checksum = 0;
    for (size_t i = 0; i < count; i++) {
        checksum += distance_checksum_term(number_load((NumberFormat){word_bytes, 0}, array, i), i);
    }
    return checksum;
}
