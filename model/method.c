#include "model/method.h"

#include "base/json.h"
#include "base/text.h"
#include "base/units.h"

#include <math.h>

const char *const isolation_names[ISOLATION_COUNT + 1] = {
    [ISOLATION_ROUND] = "round", [ISOLATION_CELL] = "cell", [ISOLATION_REPETITION] = "repetition"};

const char *const interleave_names[INTERLEAVE_COUNT + 1] = {
    [INTERLEAVE_BLOCKS] = "blocks", [INTERLEAVE_SLICES] = "slices", [INTERLEAVE_AUTO] = "auto"};

const char *const summary_names[SUMMARY_COUNT + 1] = {[SUMMARY_MEDIAN] = "median", [SUMMARY_BEST] = "best"};

static void put_count(json_t *object, const char *key, size_t count) {
    json_object_set_new(object, key, json_integer((json_int_t)count));
}

bool method_key_fits_level(const char *name) {
    return text_index(name, (const char *[]){"warmup", "repetitions", "min_time", NULL}) >= 0;
}

const char *method_warmup_text(Arena *arena, const Method *method) {
    if (method->until_steady) {
        return "auto";
    }
    return method->warmup_s > 0 ? arena_printf(arena, "%.15gs", method->warmup_s)
                                : arena_printf(arena, "%zu", method->warmup);
}

double method_steady_limit_s(const Method *method) {
    return method->until_steady ? method->timeout_s / 4 : 0;
}

double method_enough_error(const Method *method) {
    double finest = method->precision > 0 ? fmin(method->precision, method->tolerance) : method->tolerance;
    return method->until_precise ? finest / 10 : 0;
}

/* A number is a count, so a time needs its unit. */
static void put_warmup(json_t *object, const Method *method) {
    if (method->until_steady || method->warmup_s > 0) {
        Arena scratch = {0};
        json_put_text(object, "warmup", method_warmup_text(&scratch, method));
        arena_clear(&scratch);
    } else {
        put_count(object, "warmup", method->warmup);
    }
}

json_t *method_to_json(const Method *method) {
    json_t *object = json_object();
    put_warmup(object, method);
    put_count(object, "rounds", method->rounds);
    if (method->timeout_s > 0) {
        json_put_text(object, "isolation", isolation_names[method->isolation]);
        json_put_text(object, "interleave", interleave_names[method->interleave]);
        json_object_set_new(object, "timeout", json_real(method->timeout_s));
        put_count(object, "seed", method->seed);
        json_put_text(object, "summary", summary_names[method->summary]);
    }
    if (method->until_precise) {
        json_put_text(object, "min_time", "auto");
    } else if (method->min_time_s > 0) {
        json_object_set_new(object, "min_time", json_real(method->min_time_s));
    } else {
        put_count(object, "repetitions", method->repetitions);
    }
    if (method->precision > 0) {
        json_object_set_new(object, "precision", json_real(method->precision));
        put_count(object, "max_rounds", method->max_rounds);
    }
    return object;
}

/* These give 0 for a member that is absent or invalid. */

static size_t count_at(const json_t *object, const char *key) {
    json_int_t count = json_integer_value(json_object_get(object, key));
    return count > 0 ? (size_t)count : 0;
}

static double amount_at(const json_t *object, const char *key) {
    return fmax(json_number_at(object, key), 0);
}

static double seconds_at(const json_t *object, const char *key) {
    const char *text = json_text_at(object, key);
    double seconds = 0;
    Error ignored;
    return text && units_parse_seconds(text, &seconds, &ignored) ? seconds : 0;
}

static int choice_at(const json_t *object, const char *key, const char *const *names) {
    const char *name = json_text_at(object, key);
    int choice = name ? text_index(name, names) : 0;
    return choice > 0 ? choice : 0;
}

void method_from_json(const json_t *object, Method *method) {
    method->warmup_s = seconds_at(object, "warmup");
    method->until_steady = text_equal(json_text_at(object, "warmup"), "auto");
    method->warmup = method->until_steady   ? MIN_AUTOMATIC_WARMUPS
                     : method->warmup_s > 0 ? 1
                                            : count_at(object, "warmup");
    method->until_precise = text_equal(json_text_at(object, "min_time"), "auto");
    method->min_time_s = method->until_precise ? AUTOMATIC_MIN_TIME_S : amount_at(object, "min_time");
    method->repetitions =
        method->min_time_s > 0 ? MIN_AUTOMATIC_REPETITIONS : count_at(object, "repetitions");
    method->rounds = count_at(object, "rounds");
    method->precision = amount_at(object, "precision");
    method->max_rounds = method->precision > 0 ? count_at(object, "max_rounds") : method->rounds;
    method->timeout_s = amount_at(object, "timeout");
    method->isolation = (Isolation)choice_at(object, "isolation", isolation_names);
    method->interleave = (Interleave)choice_at(object, "interleave", interleave_names);
    method->summary = (Summary)choice_at(object, "summary", summary_names);
    method->seed = (uint32_t)count_at(object, "seed");
}
