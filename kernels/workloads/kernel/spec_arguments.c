#include "base/json.h"
#include "base/text.h"
#include "kernels/protocol/common.h"
#include "kernels/workloads/kernel/arguments.h"

enum { DEFAULT_BELOW = 128 };

static const Role roles[] = {
    {.name = "input", .start = START_SEEDED},
    {.name = "output", .start = START_POISONED, .is_result = true},
    {.name = "in_place", .start = START_SEEDED, .is_result = true, .is_renewed = true},
    {.name = "sum", .start = START_ZERO, .is_result = true, .is_renewed = true},
    {.name = "scratch", .start = START_ZERO, .is_renewed = true},
};

static bool refuse_choice(const Context *context, const char *key, const char *word,
                          const char *const *names) {
    return FAIL(context->error, "%s; the choices are %s",
                word ? arena_printf(context->arena, "unknown %s '%s'", key, word)
                     : arena_printf(context->arena, "it needs a `%s`", key),
                text_join(context->arena, names, ", "));
}

static bool read_type(const Context *context, const char *word, Argument *argument) {
    const char *names[ELEMENT_TYPE_COUNT + 1] = {0};
    for (size_t i = 0; i < ELEMENT_TYPE_COUNT; i++) {
        names[i] = element_types[i].name;
    }
    argument->type = word ? element_find(word) : NULL;
    if (!argument->type) {
        refuse_choice(context, "type", word, names);
        return blame(context, "type");
    }
    return true;
}

static bool read_role(const Context *context, const char *word, Argument *argument) {
    const char *names[COUNT_OF(roles) + 1] = {0};
    for (size_t i = 0; i < COUNT_OF(roles); i++) {
        names[i] = roles[i].name;
    }
    int index = word ? text_index(word, names) : -1;
    argument->role = index < 0 ? NULL : &roles[index];
    return index >= 0 || refuse_choice(context, "role", word, names) || blame(context, "role");
}

static NumberRange range_of(const ElementType *type) {
    if (type->fraction_bits) {
        double most = float_value(element_format(type), float_infinity(element_format(type)) - 1);
        return (NumberRange){-most, most};
    }
    double span = ldexp(1, (int)(8 * type->bytes) - type->is_signed);
    return (NumberRange){type->is_signed ? -span : 0, span - 1};
}

static bool read_scalar(const Context *context, const json_t *row, Argument *argument) {
    const ElementType *type = argument->type;
    double value = 0;
    if (type->fraction_bits && type->bytes < sizeof(float)) {
        return blame(context, "type") ||
               FAIL(context->error, "%s is for buffers; pass a scalar as float32", type->name);
    }
    if (!read_numbers(context, row, "value", type->fraction_bits ? NUMBERS_REAL : NUMBERS_WHOLE,
                      range_of(type), &value, 1)) {
        return false;
    }
    if (!type->fraction_bits) {
        argument->value.integer = (int64_t)value;
    } else if (type->bytes == sizeof(float)) {
        argument->value.float32 = (float)value;
    } else {
        argument->value.float64 = value;
    }
    return true;
}

/* By name, so that levels may order their arguments differently. */
static Pattern pattern_named(uint32_t seed, const char *name) {
    for (; *name; name++) {
        seed = pattern_mix(seed + (unsigned char)*name);
    }
    return pattern_of(seed, 0);
}

/* Integers reach `max`, and floats stay below it, so that `int(x * bins)` is a valid index. */
static bool read_uniform(const Context *context, const json_t *row, Argument *argument) {
    NumberFormat format = argument->contents.format;
    Seeded *seeded = &argument->contents.seeded;
    Numbers numbers = format.fraction_bits ? NUMBERS_REAL : NUMBERS_WHOLE;
    NumberRange range = range_of(argument->type);
    if (!json_object_get(row, "min") || !json_object_get(row, "max")) {
        return blame(context, "fill") || FAIL(context->error, "`fill: uniform` needs `min` and `max`");
    }
    if (!read_numbers(context, row, "min", numbers, range, &seeded->least, 1) ||
        !read_numbers(context, row, "max", numbers, (NumberRange){seeded->least, range.most}, &seeded->below,
                      1)) {
        return false;
    }
    seeded->distribution = DISTRIBUTION_UNIFORM;
    if (!format.fraction_bits) {
        seeded->below++;
        return true;
    }
    double first =
        float_value(format, float_bits_within(format, seeded->least, seeded->least, seeded->below));
    if (!isfinite(seeded->below - seeded->least)) {
        return blame(context, "max") || FAIL(context->error, "the distance from `min` to `max` overflows");
    }
    return seeded->least == seeded->below || (first >= seeded->least && first < seeded->below) ||
           blame(context, "max") ||
           FAIL(context->error, "no %s lies from `min` up to `max`", argument->type->name);
}

/* The first of the keys that the row has and its fill has no use for, or NULL. */
static const char *stray_key(const json_t *row, const char *fill) {
    static const struct {
        const char *key;
        const char *fill;
    } owners[] = {{"below", "none"}, {"min", "uniform"}, {"max", "uniform"}, {"file", "file"}};
    for (size_t i = 0; i < COUNT_OF(owners); i++) {
        if (json_object_get(row, owners[i].key) && !text_equal(fill ? fill : "none", owners[i].fill)) {
            return owners[i].key;
        }
    }
    return NULL;
}

static bool read_fill(const Context *context, const json_t *row, Argument *argument) {
    enum { NORMAL, UNIFORM, ZEROS, FROM_FILE };
    static const char *const fills[] = {
        [NORMAL] = "normal", [UNIFORM] = "uniform", [ZEROS] = "zeros", [FROM_FILE] = "file", NULL};
    Contents *contents = &argument->contents;
    argument->file = json_text_at(row, "file");
    const char *word = json_text_at(row, "fill");
    int fill = word ? text_index(word, fills) : argument->file ? FROM_FILE : -1;
    if (word && fill < 0) {
        return refuse_choice(context, "fill", word, fills) || blame(context, "fill");
    }
    const char *stray = stray_key(row, fill < 0 ? NULL : fills[fill]);
    if (stray) {
        return blame(context, stray) ||
               FAIL(context->error,
                    "`%s` has no effect here: `min` and `max` go with `fill: uniform`, `file` with "
                    "`fill: file`, and `below` with no `fill`",
                    stray);
    }
    argument->has_fill = fill >= 0;
    if (argument->has_fill && contents->start != START_SEEDED) {
        return blame(context, word ? "fill" : "file") ||
               FAIL(context->error, "`fill` is for the roles input and in_place");
    }
    switch (fill) {
    case NORMAL:
        contents->seeded.distribution = DISTRIBUTION_NORMAL;
        return contents->format.fraction_bits || blame(context, "fill") ||
               FAIL(context->error,
                    "`fill: normal` is for floats; give integers `fill: uniform` with `min` and `max`");
    case UNIFORM:
        return read_uniform(context, row, argument);
    case ZEROS:
        contents->start = START_ZERO;
        return true;
    case FROM_FILE:
        contents->start = START_COPIED;
        return argument->file || blame(context, "fill") ||
               FAIL(context->error, "`fill: file` needs the path, as in `file: weights.bin`");
    default:
        return true;
    }
}

static bool read_buffer(const Context *context, const json_t *row, Argument *argument) {
    const ElementType *type = argument->type;
    double count = 0;
    double bytes = 0;
    Seeded seeded = {.distribution = type->fraction_bits ? DISTRIBUTION_POSITIVE : DISTRIBUTION_UNIFORM,
                     .below = DEFAULT_BELOW,
                     .pattern = pattern_named(context->seed, argument->name)};
    if (!read_role(context, json_text_at(row, "role"), argument) || !argument->role) {
        return false;
    }
    if (json_object_get(row, "below") && (type->fraction_bits || argument->role->start != START_SEEDED)) {
        return blame(context, "below") || FAIL(context->error, "`below` bounds the integers of an input");
    }
    if (!read_whole(context, row, "count", (NumberRange){1, (double)MAX_BUFFER_BYTES / type->bytes},
                    &count) ||
        !read_whole(context, row, "size", (NumberRange){1, (double)MAX_BUFFER_BYTES}, &bytes) ||
        !read_whole(context, row, "below", (NumberRange){1, range_of(type).most + 1}, &seeded.below)) {
        return false;
    }
    argument->bytes = (size_t)(bytes + count * type->bytes);
    argument->contents = (Contents){.start = argument->role->start,
                                    .count = argument->bytes / type->bytes,
                                    .format = element_format(type),
                                    .seeded = seeded};
    if (argument->bytes % type->bytes != 0) {
        return blame(context, "size") ||
               FAIL(context->error, "its size of %zu bytes is no whole number of %s", argument->bytes,
                    type->name);
    }
    return read_fill(context, row, argument);
}

static bool read_argument(const Context *context, json_t *row, Argument *argument) {
    bool is_scalar = json_object_get(row, "value") != NULL;
    const char *const *keys =
        is_scalar ? CHOICES("type", "value")
                  : CHOICES("type", "role", "count", "size", "fill", "min", "max", "file", "below", "value");
    const char *key = NULL;
    const json_t *member = NULL;
    json_object_foreach(row, key, member) {
        if (text_index(key, keys) < 0) {
            return refuse_choice(context, is_scalar ? "key of a scalar" : "key", key, keys) ||
                   blame(context, key);
        }
    }
    if (!is_scalar && !json_object_get(row, "count") == !json_object_get(row, "size")) {
        return FAIL(context->error, "a buffer needs either `count` or `size`, and a scalar `value`");
    }
    return read_type(context, json_text_at(row, "type"), argument) &&
           (is_scalar ? read_scalar : read_buffer)(context, row, argument);
}

bool arguments_read(const Context *context, json_t *table, Launch *launch) {
    launch->arguments = ARENA_NEW(context->arena, Argument, json_object_size(table));
    const char *name = NULL;
    json_t *row = NULL;
    json_object_foreach(table, name, row) {
        Argument *argument = &launch->arguments[launch->argument_count++];
        argument->name = name;
        if (!read_argument(context, row, argument)) {
            return blame(context, name) || blame(context, "arguments") ||
                   FAIL(context->error, "the argument '%s': %s", name, context->error->message);
        }
    }
    return true;
}

/* tf32 has the range of float32, and the 10 bits after the point of float16. */
void arguments_find_rounding(Launch *launch) {
    const ElementType *type = element_of_arithmetic(launch->work.arithmetic);
    for (size_t i = 0; type && i < launch->argument_count; i++) {
        const Argument *argument = &launch->arguments[i];
        if (argument->role && argument->role->start == START_SEEDED &&
            argument->type->fraction_bits > type->fraction_bits) {
            launch->rounds_to = type;
        }
    }
}
