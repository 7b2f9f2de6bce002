#include "kernels/workloads/kernel/compare.h"

#include "base/text.h"

static bool is_input(const Argument *argument) {
    return argument->role && argument->role->start == START_SEEDED;
}

static bool gets_signed_data(const Argument *argument) {
    return is_input(argument) && argument->type->fraction_bits && !argument->has_fill;
}

Contents compare_contents(const Argument *buffer, Draw draw) {
    Contents contents = buffer->contents;
    if (contents.start == START_SEEDED && draw.index > 0) {
        contents.seeded.pattern = pattern_of(contents.seeded.pattern.seed, draw.index);
    }
    if (draw.data == DATA_SIGNED && gets_signed_data(buffer)) {
        contents.seeded.distribution = DISTRIBUTION_NORMAL;
    }
    return contents;
}

bool compare_has_signed_data(const Launch *launch) {
    size_t i = 0;
    while (i < launch->argument_count && !gets_signed_data(&launch->arguments[i])) {
        i++;
    }
    return i < launch->argument_count;
}

bool compare_has_input(const Launch *launch, Start start) {
    for (size_t i = 0; i < launch->argument_count; i++) {
        if (is_input(&launch->arguments[i]) && launch->arguments[i].contents.start == start) {
            return true;
        }
    }
    return false;
}

const Argument *compare_find_buffer(const Launch *launch, const char *name) {
    for (size_t i = 0; i < launch->argument_count; i++) {
        if (launch->arguments[i].role && text_equal(launch->arguments[i].name, name)) {
            return &launch->arguments[i];
        }
    }
    return NULL;
}

static bool are_alike(const Argument *one, const Argument *other) {
    return one->type == other->type && one->bytes == other->bytes;
}

static bool start_alike(const Argument *one, const Argument *other) {
    Seeded a = one->contents.seeded;
    Seeded b = other->contents.seeded;
    return are_alike(one, other) && one->contents.start == other->contents.start &&
           a.distribution == b.distribution && a.least == b.least && a.below == b.below &&
           (!one->file || text_equal(one->file, other->file));
}

/* An input that only one of the two has, such as a table, is no obstacle. */
const char *compare_obstacle(Arena *arena, const Launch *own, const Argument *result,
                             const Launch *baseline) {
    const Argument *other = compare_find_buffer(baseline, result->name);
    if (!other || !other->role->is_result) {
        return arena_printf(arena, "the baseline has no result '%s'", result->name);
    }
    if (!are_alike(result, other)) {
        return arena_printf(arena, "'%s' has another size or type than the baseline's", result->name);
    }
    for (const Argument *input = own->arguments; input < own->arguments + own->argument_count; input++) {
        other = compare_find_buffer(baseline, input->name);
        if (is_input(input) && other && is_input(other) && !start_alike(input, other)) {
            return arena_printf(
                arena,
                "'%s' comes from an input '%s' of another size, type, range or fill than the baseline's",
                result->name, input->name);
        }
    }
    return NULL;
}

CompareRule compare_rule(const Launch *own, const Argument *result, Data data) {
    CompareRule rule = {.name = result->name,
                        .type = result->type,
                        .contents = result->contents,
                        .is_strict = data == DATA_SIGNED,
                        .is_signed = data == DATA_SIGNED};
    double terms = 1;
    for (const Argument *input = own->arguments; input < own->arguments + own->argument_count; input++) {
        if (is_input(input)) {
            rule.is_strict = rule.is_strict || input->has_fill;
            terms = fmax(terms, (double)input->contents.count / (double)result->contents.count);
        }
    }
    match_set_limits(&rule, own->tolerance, own->rounds_to, terms);
    rule.draws = compare_has_input(own, START_SEEDED) ? rule.draws : 1;
    return rule;
}

/* On positive inputs, a dropped term looks just like the rounding of a long sum. Signed inputs tell them
 * apart, and cannot fail a kernel alone, as it may never have been meant for them. */
bool compare_fails(const ResultMatch *matches) {
    return matches[DATA_TIMED] >= MATCH_WRONG ||
           (matches[DATA_TIMED] == MATCH_DOUBTFUL && matches[DATA_SIGNED] == MATCH_FAR_OFF);
}
