#include "runner/scenario/value.h"

#include "base/text.h"
#include "base/units.h"
#include "runner/machine/cpu_list.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <strings.h>

static const char *const device_words[] = {"all", "cpu", NULL};
static const char *const affinity_words[] = {"near", "far", "all", "none", NULL};
static const char *const numa_words[] = {"near", "far", "all", "interleave", "default", NULL};

const Parameter common_parameters[] = {
    {.name = "device",
     .type = PARAMETER_DEVICE,
     .fallback = "0",
     .choices = device_words,
     .help = "Where it runs: a GPU's index or UUID, all or cpu"},
    {.name = "affinity",
     .type = PARAMETER_AFFINITY,
     .fallback = "none",
     .choices = affinity_words,
     .help = "CPUs that it may use: a list such as \"0-3,8\", node:1, near, far, all or none"},
    {.name = "numa",
     .type = PARAMETER_NUMA,
     .fallback = "default",
     .choices = numa_words,
     .help = "Where its host memory lies: a node's number, near, far, all, interleave or default"},
    {0},
};

const Parameter *value_common_parameter(const char *name) {
    for (const Parameter *parameter = common_parameters; parameter->name; parameter++) {
        if (text_equal(parameter->name, name)) {
            return parameter;
        }
    }
    return NULL;
}

const char *value_common_default(const Parameter *parameter, const WorkloadSpec *spec) {
    return parameter->type == PARAMETER_DEVICE && spec->starts_programs ? NULL : parameter->fallback;
}

bool value_is_all(const Setting *setting) {
    return text_equal(setting->text, "all") && value_common_parameter(setting->name);
}

Setting value_of_number(Arena *arena, const char *name, ValueKind kind, double number) {
    bool whole = number == floor(number) && fabs(number) <= (double)UNITS_MAX_INTEGER;
    const char *text = kind == VALUE_BYTES ? units_format_bytes(arena, (int64_t)number)
                       : whole             ? arena_printf(arena, "%" PRId64, (int64_t)number)
                                           : arena_printf(arena, "%.12g", number);
    return (Setting){name, text, kind, number};
}

bool value_read_choice(const Reader *reader, const char *name, const char *const *choices, const Node *node,
                       int *choice) {
    *choice = text_index(node->text, choices);
    return *choice >= 0 || REFUSE(reader, node, node_suggest(reader->arena, node->text, choices, NULL),
                                  "unknown %s '%s'", name, node->text);
}

static bool read_quantity(const Reader *reader, const Parameter *parameter, const Node *node,
                          Setting *setting) {
    Arena *arena = reader->arena;
    ValueKind kind = parameter->type == PARAMETER_BYTES ? VALUE_BYTES : VALUE_NUMBER;
    int64_t number = 0;
    Error cause;
    if (!(kind == VALUE_BYTES ? units_parse_bytes : units_parse_count)(node->text, &number, &cause)) {
        const char *words = parameter->choices ? arena_printf(arena, "it also takes %s",
                                                              text_join(arena, parameter->choices, ", "))
                                               : NULL;
        const char *hint =
            strchr(node->text, ',') ? "several values need the parameter under `vary` or `for_each`" : words;
        return REFUSE(reader, node, hint, "%s: %s", parameter->name, cause.message);
    }
    bool low = number < parameter->minimum;
    if (low || (parameter->maximum && number > parameter->maximum)) {
        double bound = (double)(low ? parameter->minimum : parameter->maximum);
        return REFUSE(reader, node, NULL, "%s must be at %s %s", parameter->name, low ? "least" : "most",
                      value_of_number(arena, NULL, kind, bound).text);
    }
    *setting = value_of_number(arena, setting->name, kind, (double)number);
    return true;
}

static bool read_flag(const Reader *reader, const Node *node, Setting *setting) {
    static const char *const words[] = {"false", "true", "no", "yes", "off", "on", NULL};
    int choice = text_index(node->text, words);
    if (choice < 0) {
        return REFUSE(reader, node, NULL, "%s is true or false, not '%s'", setting->name, node->text);
    }
    *setting = (Setting){setting->name, words[choice % 2], VALUE_FLAG, choice % 2};
    return true;
}

static bool read_text(const Reader *reader, const Parameter *parameter, const Node *node, Setting *setting) {
    Error cause;
    setting->text =
        parameter->normalize ? parameter->normalize(reader->arena, node->text, &cause) : node->text;
    return setting->text || REFUSE(reader, node, NULL, "%s: %s", parameter->name, cause.message);
}

static bool parse_index(const char *text, int64_t *index) {
    Error ignored;
    return units_parse_count(text, index, &ignored) && *index <= CPU_LIST_MAX_INDEX;
}

/* The text after "node:", or NULL. */
static const char *after_node(const char *text) {
    return strncasecmp(text, "node:", strlen("node:")) == 0 ? text + strlen("node:") : NULL;
}

static bool is_uuid(const char *text) {
    return (strncasecmp(text, "GPU-", 4) == 0 || strncasecmp(text, "MIG-", 4) == 0) && text[4] &&
           text[4 + strspn(text + 4, "0123456789abcdefABCDEF-")] == '\0';
}

static bool read_place(const Reader *reader, const Parameter *parameter, const Node *node, Setting *setting) {
    Arena *arena = reader->arena;
    const char *text = node->text;
    const char *node_number = parameter->type == PARAMETER_DEVICE ? NULL : after_node(text);
    int64_t index = 0;
    if (parameter->type == PARAMETER_AFFINITY) {
        setting->text = node_number && parse_index(node_number, &index)
                            ? arena_printf(arena, "node:%" PRId64, index)
                            : cpu_list_normalize(arena, text);
    } else if (parameter->type == PARAMETER_DEVICES) {
        setting->text = cpu_list_normalize(arena, text);
    } else if (parse_index(node_number ? node_number : text, &index)) {
        *setting = value_of_number(arena, setting->name, VALUE_NUMBER, (double)index);
    } else if (parameter->type == PARAMETER_DEVICE && is_uuid(text)) {
        setting->text =
            arena_printf(arena, "%s%s", strchr("Gg", *text) ? "GPU-" : "MIG-", text_lower(arena, text + 4));
    } else {
        setting->text = NULL;
    }
    const char *closest = text_closest(text, parameter->choices);
    return setting->text ||
           REFUSE(reader, node,
                  closest ? arena_printf(arena, "did you mean '%s'? %s", closest, parameter->help)
                          : parameter->help,
                  "unknown %s '%s'", parameter->name, text);
}

/* Text that is a number in its plainest spelling is stored as one; "007" and "1.10" stay text. */
static void read_own(Arena *arena, Setting *setting) {
    double number = 0;
    Error ignored;
    if (units_parse_number(setting->text, &number, &ignored)) {
        Setting as_number = value_of_number(arena, setting->name, VALUE_NUMBER, number);
        *setting = text_equal(as_number.text, setting->text) ? as_number : *setting;
    }
}

static bool read_environment(const Reader *reader, const char *variable, const Node *node, Setting *setting) {
    if (!*variable || strchr(variable, '=')) {
        return REFUSE(reader, node, "write it like env.OMP_NUM_THREADS: 4",
                      "'%s' cannot name an environment variable", variable);
    }
    if (text_equal(variable, "CUDA_VISIBLE_DEVICES")) {
        return REFUSE(reader, node,
                      "choose the GPU with `device`, which counts within the GPUs that gpuexp was given",
                      "a scenario cannot set CUDA_VISIBLE_DEVICES");
    }
    if (node->kind == NODE_NULL) {
        *setting = (Setting){setting->name, "null", VALUE_UNSET, 0};
    }
    return true;
}

bool value_read(const Reader *reader, const Parameter *parameter, const char *name, const Node *node,
                Setting *setting) {
    static const Parameter any_size = {.name = "size", .type = PARAMETER_BYTES};
    *setting = (Setting){name, node->text, VALUE_TEXT, 0};
    if (node->kind > NODE_SCALAR) {
        bool is_list =
            parameter && (parameter->type == PARAMETER_DEVICES || parameter->type == PARAMETER_AFFINITY);
        return REFUSE(
            reader, node,
            is_list ? "write the list in quotes, like \"0,2-3\"; several lists go under `vary` or `for_each`"
                    : "several values of a parameter go under `vary` or `for_each`",
            "'%s' takes one value here, but this is %s", name, node_describe(reader->arena, node));
    }
    const char *variable = settings_environment_name(name);
    if (variable) {
        return read_environment(reader, variable, node, setting);
    }
    if (node->kind == NODE_NULL) {
        return REFUSE(reader, node, NULL, "'%s' has no value", name);
    }
    if (!parameter && !text_equal(name, any_size.name)) {
        read_own(reader->arena, setting);
        return true;
    }
    parameter = parameter ? parameter : &any_size;
    int word = parameter->choices ? text_index(node->text, parameter->choices) : -1;
    if (word >= 0) {
        setting->text = parameter->choices[word];
        read_own(reader->arena, setting);
        return true;
    }
    switch (parameter->type) {
    case PARAMETER_BYTES:
    case PARAMETER_COUNT:
        return read_quantity(reader, parameter, node, setting);
    case PARAMETER_CHOICE:
        return parameter->choices && value_read_choice(reader, name, parameter->choices, node, &word);
    case PARAMETER_FLAG:
        return read_flag(reader, node, setting);
    case PARAMETER_TEXT:
        return read_text(reader, parameter, node, setting);
    default:
        return read_place(reader, parameter, node, setting);
    }
}
