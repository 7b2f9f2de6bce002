#include "runner/scenario/method.h"

#include "base/text.h"
#include "base/units.h"
#include "kernels/protocol/message.h"
#include "reports/stats/precision.h"
#include "runner/scenario/value.h"

#include <ctype.h>
#include <math.h>
#include <string.h>
#include <strings.h>

enum {
    WARMUP,
    REPETITIONS,
    MIN_TIME,
    ROUNDS,
    PRECISION,
    MAX_ROUNDS,
    TIMEOUT,
    TOLERANCE,
    ISOLATION,
    INTERLEAVE,
    SUMMARY,
    SEED,
    KEY_COUNT
};

const MethodKey method_keys[KEY_COUNT + 1] = {
    [WARMUP] =
        {"warmup", METHOD_COUNT_OR_TIME, .fallback = "3", .maximum = MAX_REPETITIONS, .automatic = "3",
         .help =
             "Repetitions run first and left out: a count, a time such as 150ms, or auto for until steady"},
    [REPETITIONS] =
        {"repetitions", METHOD_COUNT, .minimum = 1, .maximum = MAX_REPETITIONS,
         .help = "Timed repetitions in each round; without it, at least 5 and until min_time is spent"},
    [MIN_TIME] = {"min_time", METHOD_SECONDS, .fallback = "auto", .automatic = "0.1s",
                  .help = "Time to fill with repetitions, unless they are given; auto is 0.1s, or less if "
                          "that is precise"},
    [ROUNDS] = {"rounds", METHOD_COUNT, .fallback = "5", .minimum = 1, .maximum = SCENARIO_MAX_ROUNDS,
                .help = "Independent repeats of the whole experiment, in fresh processes"},
    [PRECISION] = {"precision", METHOD_SHARE, .minimum = 1e-6,
                   .help = "Run at least 10 rounds, and add more until every interval is this narrow"},
    [MAX_ROUNDS] = {"max_rounds", METHOD_COUNT, .fallback = "100", .minimum = PRECISION_MIN_ROUNDS,
                    .maximum = SCENARIO_MAX_ROUNDS, .help = "The most rounds that precision may ask for"},
    [TIMEOUT] = {"timeout", METHOD_SECONDS, .fallback = "10min", .minimum = 1e-3,
                 .help = "Time allowed for one cell in one round"},
    [TOLERANCE] = {"tolerance", METHOD_SHARE, .fallback = "2%",
                   .help = "The difference below which two levels count as the same"},
    [ISOLATION] = {"isolation", METHOD_CHOICE, .fallback = "round", .choices = isolation_names,
                   .help = "What gets a process of its own"},
    [INTERLEAVE] = {"interleave", METHOD_CHOICE, .fallback = "auto", .choices = interleave_names,
                    .gives_way = true,
                    .help = "Whether compared cells take turns within a round; auto where that does no harm"},
    [SUMMARY] = {"summary", METHOD_CHOICE, .fallback = "median", .choices = summary_names,
                 .help = "Which repetition stands for its round"},
    [SEED] = {"seed", METHOD_COUNT, .maximum = UINT32_MAX,
              .help = "Fixes the order of cells and their data; random without it"},
};

bool method_has_key(const TextList *taken, const char *name) {
    for (const MethodKey *key = method_keys; key->name; key++) {
        if (text_equal(key->name, name)) {
            return !(key->gives_way && taken && text_list_has(taken, name));
        }
    }
    return false;
}

static bool parse_quantity(MethodType type, const char *text, double *value, Error *error) {
    if (type != METHOD_COUNT) {
        return (type == METHOD_SECONDS ? units_parse_seconds : units_parse_share)(text, value, error);
    }
    int64_t count = 0;
    bool ok = units_parse_count(text, &count, error);
    *value = (double)count;
    return ok;
}

/* Where both are taken, a time is told from a count by its unit. */
static MethodType type_as_written(const MethodKey *key, const Node *node) {
    if (key->type != METHOD_COUNT_OR_TIME) {
        return key->type;
    }
    size_t length = node->text ? strlen(node->text) : 0;
    return length > 0 && isalpha((unsigned char)node->text[length - 1]) ? METHOD_SECONDS : METHOD_COUNT;
}

static bool read_value(const Reader *reader, const MethodKey *key, const Node *node, double *value) {
    if (!node_expect(reader, node, NODE_SCALAR, key->name, key->fallback)) {
        return false;
    }
    if (key->type == METHOD_CHOICE) {
        int choice = 0;
        bool ok = value_read_choice(reader, key->name, key->choices, node, &choice);
        *value = choice;
        return ok;
    }
    Error cause;
    MethodType type = type_as_written(key, node);
    if (!parse_quantity(type, node->text, value, &cause)) {
        const char *hint = key->type == METHOD_COUNT_OR_TIME
                               ? "write auto, a count such as 3, or a time such as 150ms"
                               : NULL;
        return REFUSE(reader, node, hint, "%s: %s", key->name, cause.message);
    }
    if (*value < key->minimum) {
        return REFUSE(reader, node, NULL, "%s must be at least %g", key->name, key->minimum);
    }
    return type != METHOD_COUNT || *value <= key->maximum ||
           REFUSE(reader, node, NULL, "%s passes the limit of %.0f", key->name, key->maximum);
}

/* Where a key was written. The later place wins. */
typedef enum { NOWHERE, AT_TOP, IN_EXPERIMENT, ON_COMMAND_LINE, IN_LEVEL } Nearness;

/* Until the scenario's own variables are known, an override may be meant for one of them. */
static Nearness find(const Scope *scope, const Node *level, const MethodKey *key, const Pair **pair) {
    const char *name = key->name;
    bool is_overridden = scope->taken ? method_has_key(scope->taken, name) : !key->gives_way;
    const Pair *places[] = {NULL, node_pair(scope->top, name), node_pair(scope->own, name),
                            is_overridden ? scope_override(scope, name) : NULL,
                            method_key_fits_level(name) ? node_pair(level, name) : NULL};
    Nearness nearness = IN_LEVEL;
    while (nearness > NOWHERE && !places[nearness]) {
        nearness--;
    }
    *pair = places[nearness];
    return *pair && (*pair)->value->kind == NODE_NULL ? NOWHERE : nearness;
}

/* A profiler may replay each kernel many times, so there is next to no timeout. */
static void prepare_for_profiler(Method *method) {
    *method = (Method){.repetitions = 1,
                       .rounds = 1,
                       .max_rounds = 1,
                       .timeout_s = 24 * 3600,
                       .tolerance = method->tolerance,
                       .isolation = method->isolation,
                       .summary = method->summary,
                       .seed = method->seed,
                       .profile = true};
}

bool method_read(const Scope *scope, const Node *level, const WorkloadSpec *spec, Method *method) {
    double values[KEY_COUNT] = {[SEED] = scope->overrides->seed};
    const char *own_defaults[KEY_COUNT] = {[WARMUP] = spec ? spec->warmup : NULL};
    const Pair *pairs[KEY_COUNT];
    Nearness nearness[KEY_COUNT];
    MethodType types[KEY_COUNT];
    bool is_auto[KEY_COUNT];
    for (size_t i = 0; i < KEY_COUNT; i++) {
        const MethodKey *key = &method_keys[i];
        const Node fallback = {.kind = NODE_SCALAR,
                               .text = own_defaults[i] ? own_defaults[i] : key->fallback};
        nearness[i] = find(scope, level, key, &pairs[i]);
        if (pairs[i]) {
            pairs[i]->key->used = true;
        }
        const Node *node = nearness[i] && pairs[i] ? pairs[i]->value : &fallback;
        is_auto[i] = key->automatic && node->text && strcasecmp(node->text, "auto") == 0;
        Node start = *node;
        start.text = key->automatic;
        node = is_auto[i] ? &start : node;
        if (node->text && !read_value(scope->reader, key, node, &values[i])) {
            return false;
        }
        types[i] = type_as_written(key, node);
    }
    double warmup_s = types[WARMUP] == METHOD_SECONDS ? values[WARMUP] : 0;
    if (warmup_s >= values[TIMEOUT]) {
        const Pair *written = nearness[WARMUP] ? pairs[WARMUP] : pairs[TIMEOUT];
        return REFUSE(scope->reader, written ? written->value : scope->top,
                      "shorten warmup, or raise timeout",
                      "a warm-up of %g s does not fit into the timeout of %g s", warmup_s, values[TIMEOUT]);
    }
    /* `repetitions` competes with `min_time`, and `--rounds` with `precision`. The more specific place wins:
     * the command line over the experiment, and that over the top level. */
    bool counted = nearness[REPETITIONS] && nearness[REPETITIONS] >= nearness[MIN_TIME];
    bool precise =
        nearness[PRECISION] && (nearness[ROUNDS] < ON_COMMAND_LINE || nearness[PRECISION] == ON_COMMAND_LINE);
    double rounds = precise ? fmax(values[ROUNDS], PRECISION_MIN_ROUNDS) : values[ROUNDS];
    if (precise && nearness[MAX_ROUNDS] && pairs[MAX_ROUNDS] && values[MAX_ROUNDS] < rounds) {
        return REFUSE(scope->reader, pairs[MAX_ROUNDS]->value, NULL, "max_rounds is below the %.0f of rounds",
                      rounds);
    }
    *method = (Method){
        .warmup = warmup_s > 0 ? 1 : (size_t)values[WARMUP],
        .warmup_s = warmup_s,
        .until_steady = is_auto[WARMUP],
        .repetitions = counted ? (size_t)values[REPETITIONS] : MIN_AUTOMATIC_REPETITIONS,
        .min_time_s = counted ? 0 : values[MIN_TIME],
        .until_precise = !counted && is_auto[MIN_TIME],
        .rounds = (size_t)rounds,
        .precision = precise ? values[PRECISION] : 0,
        .max_rounds = (size_t)(precise ? fmax(values[MAX_ROUNDS], rounds) : rounds),
        .timeout_s = values[TIMEOUT],
        .tolerance = values[TOLERANCE],
        .isolation = (Isolation)values[ISOLATION],
        .interleave = (Interleave)values[INTERLEAVE],
        .summary = (Summary)values[SUMMARY],
        .seed = (uint32_t)values[SEED],
    };
    if (scope->overrides->profile) {
        prepare_for_profiler(method);
    }
    return true;
}
