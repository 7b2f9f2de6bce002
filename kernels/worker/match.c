#include "kernels/worker/match.h"

#include <float.h>
#include <inttypes.h>

/* A result with fewer elements is checked on MAX_DRAWS sets of inputs. */
enum { FEW_ELEMENTS = 256 };

/* Among millions of rounding errors, the largest is about this many times their mean. */
static const double largest_to_mean_error = 8;

/* A constant comes as near as 0.7 of the spread, so a kernel must stay well below that. */
static const double most_share_of_spread = 1.0 / 3;

void match_set_limits(CompareRule *rule, double tolerance, const ElementType *rounds_to, double terms) {
    rule->tolerance = tolerance;
    rule->mean_error = 0;
    rule->draws = 1;
    if (isnan(tolerance)) {
        /* Adding that many terms one by one, as atomics do, errs by about a third of this. */
        double long_sum =
            (rule->type->bytes == sizeof(double) ? DBL_EPSILON : (double)FLT_EPSILON) * sqrt(terms) / 2;
        const ElementType *type = element_coarser(rule->type, rounds_to);
        rule->tolerance = type->tolerance;
        rule->mean_error = fmax(type->mean_error, long_sum);
        rule->draws = rule->contents.count < FEW_ELEMENTS ? MAX_DRAWS : 1;
    }
}

static double mean_error(const Distances *distances) {
    double error = 0;
    for (unsigned i = 0; i < distances->count; i++) {
        error += distances->draws[i].error / distances->count;
    }
    return error;
}

Scale match_scale(const Distances *from_other_inputs) {
    Scale scale = {.spread = mean_error(from_other_inputs)};
    for (unsigned i = 0; i < from_other_inputs->count; i++) {
        scale.magnitude += from_other_inputs->draws[i].magnitude / from_other_inputs->count;
        scale.has_finite = scale.has_finite || from_other_inputs->draws[i].finite > 0;
    }
    return scale;
}

/* The step between neighbouring values of the result's type, at most, around that magnitude. */
static double step_at(CompareRule rule, double magnitude) {
    NumberFormat format = rule.contents.format;
    return format.fraction_bits ? fmax(ldexp(magnitude, -(int)format.fraction_bits), float_value(format, 1))
                                : 0;
}

/* Results that are all NaN show nothing, and most often come from adding to poison. */
Allowance match_allowance(CompareRule rule, Scale scale) {
    Allowance allowance = {.relative = rule.tolerance,
                           .absolute = rule.tolerance * scale.magnitude,
                           .takes_nan = rule.is_signed || (rule.is_strict && scale.has_finite)};
    if (rule.mean_error > 0) {
        double of_spread = largest_to_mean_error * rule.mean_error * scale.spread;
        allowance.absolute = fmax(allowance.absolute, fmax(of_spread, step_at(rule, 0)));
    }
    return allowance;
}

/* The first draw with a wrong element, or NULL. The default inputs must pass for the seed that is timed. */
static const Distance *wrong_draw(CompareRule rule, const Distances *distances) {
    for (unsigned i = 0; i < (rule.is_strict ? distances->count : 1); i++) {
        if (distances->draws[i].right != distances->elements) {
            return &distances->draws[i];
        }
    }
    return NULL;
}

/* A sum of signed terms may come out near zero, and still has the rounding errors of a usual one. */
static double usual_size(Scale scale) {
    return fmax(scale.magnitude, scale.spread / 2);
}

ResultMatch match_judge(CompareRule rule, Scale scale, const Distances *distances) {
    double error = mean_error(distances);
    double size = usual_size(scale);
    bool is_wrong = wrong_draw(rule, distances) != NULL;
    bool is_vague = rule.mean_error > 0 && scale.spread > 0 && error > most_share_of_spread * scale.spread;
    if (rule.is_strict && rule.mean_error > 0 && error > step_at(rule, size)) {
        if (is_vague || error > fmax(rule.tolerance, rule.mean_error) * size) {
            return MATCH_FAR_OFF;
        }
        is_wrong = is_wrong || error > rule.mean_error * size;
    }
    return is_wrong ? MATCH_WRONG : is_vague ? MATCH_DOUBTFUL : MATCH_CLOSE;
}

bool match_is_dwarfed(Scale scale, const Distances *distances) {
    const double least_share = 0.01;
    const double least_count = 16;
    const double least_error = 0.1;
    const double least_height = 1000;
    const Distance *own = distances->draws;
    return own->inexact >= fmax(least_share, least_count / (double)distances->elements) &&
           own->error > least_error * own->inexact_magnitude && own->inexact_magnitude > 0 &&
           scale.magnitude > least_height * own->inexact_magnitude / own->inexact;
}

static const char *describe_value(Arena *arena, CompareRule rule, size_t index, uint64_t bits) {
    NumberFormat format = rule.contents.format;
    if (contents_is_poison(rule.contents, index, bits)) {
        return "unwritten";
    }
    if (format.fraction_bits) {
        return arena_printf(arena, "%.*g", format.bytes == sizeof(double) ? 17 : 9,
                            float_value(format, bits));
    }
    unsigned unused_bits = 64 - 8 * format.bytes;
    return rule.type->is_signed
               ? arena_printf(arena, "%" PRId64, (int64_t)(bits << unused_bits) >> unused_bits)
               : arena_printf(arena, "%" PRIu64, bits);
}

static const char *describe_elements(Arena *arena, CompareRule rule, const Distance *wrong) {
    Contents contents = rule.contents;
    size_t index = wrong->first_wrong.position - 1;
    uint64_t expected = wrong->first_wrong.expected_bits;
    const char *advice =
        !contents.format.fraction_bits ? ""
        : isnan(float_value(contents.format, expected)) && contents.start == START_POISONED && !wrong->finite
            ? "; an output starts as NaN, and one that is added to needs `role: sum`"
            : arena_printf(arena, "; the tolerance, which `compare` sets, is %g", rule.tolerance);
    return arena_printf(arena, "%s[%zu] is %s, and the baseline's is %s; %llu of %zu elements differ%s",
                        rule.name, index, describe_value(arena, rule, index, wrong->first_wrong.actual_bits),
                        describe_value(arena, rule, index, expected), contents.count - wrong->right,
                        contents.count, advice);
}

const char *match_describe(Arena *arena, CompareRule rule, Scale scale, const Distances *distances) {
    const Distance *wrong = wrong_draw(rule, distances);
    if (wrong) {
        return describe_elements(arena, rule, wrong);
    }
    double error = mean_error(distances);
    const char *measure =
        scale.spread > 0 && error > most_share_of_spread * scale.spread
            ? arena_printf(arena, "and the baseline's results for other inputs only by %.3g", scale.spread)
            : arena_printf(arena, "and without a tolerance under `compare` may by %.3g",
                           rule.mean_error * usual_size(scale));
    return arena_printf(arena, "'%s' differs from the baseline's by %.3g on average, %s", rule.name, error,
                        measure);
}
