/* Reads `set`, and sees that every parameter is used by something. */
#include "base/text.h"
#include "kernels/protocol/expression.h"
#include "runner/scenario/draft.h"
#include "runner/scenario/method.h"
#include "runner/scenario/value.h"
#include "runner/scenario/workload.h"

static const char *misplaced_hint(const char *name) {
    if (text_equal(name, "env")) {
        return "write each variable as a key of its own, like env.OMP_NUM_THREADS: 4";
    }
    if (text_equal(name, "set")) {
        return "a named level lists its parameters directly";
    }
    if (workload_has_key(name)) {
        return "it is no parameter: write it beside `set`, or in a named level whose workload has it";
    }
    return method_has_key(NULL, name) ? "it is no parameter: write it beside `set`, for the whole experiment"
                                      : NULL;
}

bool refuse_unused_parameter(const Reader *reader, const Pair *pair, const Experiment *experiments,
                             size_t count) {
    Arena *arena = reader->arena;
    const char *hint = misplaced_hint(pair->name);
    const WorkloadSpec *spec = NULL;
    const WorkloadSpec *tried = NULL;
    for (size_t i = 0; i < count && !hint; i++) {
        for (size_t j = 0; j < experiments[i].level_count && !hint; j++) {
            spec = experiments[i].levels[j].workload->spec;
            const Parameter *parameter =
                workload_parameter(spec, experiments[i].levels[j].workload->taken, pair->name);
            if (parameter || value_common_parameter(pair->name)) {
                hint = !parameter || !parameter->only ? "every level sets it itself"
                       : parameter->only == ON_CPU    ? "it applies only with device: cpu"
                                                      : "it applies only on a GPU";
            } else if (spec != tried && text_closest(pair->name, workload_parameter_names(arena, spec))) {
                hint = node_suggest(arena, pair->name, workload_parameter_names(arena, spec),
                                    arena_printf(arena, "`gpuexp list %s` shows all parameters", spec->name));
            }
            tried = spec;
        }
    }
    if (!hint && spec && spec->how_to_use) {
        hint = arena_printf(arena, "remove it, or use it: %s", spec->how_to_use);
    } else if (!hint && spec) {
        hint = node_suggest(
            arena, pair->name, (const char *[]){NULL},
            spec->uses ? arena_printf(arena, "remove it, or write \"{%s}\" where it belongs", pair->name)
                       : arena_printf(arena, "%s takes %s", spec->name,
                                      text_join(arena, workload_parameter_names(arena, spec), ", ")));
    }
    return REFUSE(reader, pair->key, hint, "nothing uses the parameter '%s'", pair->key->text);
}

/* Whether the name of a key is a parameter or a variable in this experiment. */
static bool has_use_for(const Draft *draft, const char *name) {
    if (method_has_key(NULL, name)) {
        return !method_has_key(draft->scope->taken, name);
    }
    for (size_t i = 0; workload_has_key(name) && i < draft->workload_count; i++) {
        if (!workload_owns_key(&draft->workloads[i], name) &&
            workload_uses(&draft->workloads[i], ON_BOTH, name)) {
            return true;
        }
    }
    return false;
}

bool draft_read_fixed_value(const Draft *draft, const Pair *pair, Setting *setting) {
    const Reader *reader = draft->scope->reader;
    if (misplaced_hint(pair->name) && !has_use_for(draft, pair->name)) {
        return refuse_unused_parameter(reader, pair, NULL, 0);
    }
    if (!series_read_value(reader, &draft->specs, pair->name, pair->value, setting)) {
        return false;
    }
    return !value_is_all(setting) || REFUSE(reader, pair->value, "move it under `vary` or `for_each`",
                                            "`%s: all` stands for several values", pair->name);
}

static Devices kind_of(const Setting *device) {
    return text_equal(device->text, "cpu") ? ON_CPU : ON_GPU;
}

static unsigned devices_among(const Axis *axes, size_t count) {
    unsigned devices = 0;
    for (const Axis *axis = axes; axes && axis < axes + count; axis++) {
        for (size_t i = 0; text_equal(axis->name, "device") && i < axis->count; i++) {
            devices |= kind_of(&axis->values[i]);
        }
    }
    return devices;
}

/* The kinds of device that the cells of the draft's workload number `index` run on. */
static Devices devices_of(const Draft *draft, size_t index) {
    const Experiment *experiment = draft->experiment;
    unsigned devices = 0;
    size_t end = experiment->named_levels ? index + 1 : experiment->level_count;
    for (size_t i = index;
         i < end && (experiment->named_levels || text_equal(experiment->variable, "device")); i++) {
        const Setting *device = settings_find(&experiment->levels[i].settings, "device");
        devices |= device ? kind_of(device) : 0;
    }
    devices |= devices_among(experiment->axes, experiment->axis_count);
    devices |=
        draft->named ? devices_among(draft->products[index].axes, draft->products[index].axis_count) : 0;
    const Setting *fixed = settings_find(&draft->workloads[index].settings, "device");
    return devices ? (Devices)devices : fixed ? kind_of(fixed) : ON_BOTH;
}

static bool takes(const Draft *draft, size_t index, const char *name) {
    return workload_uses(&draft->workloads[index], devices_of(draft, index), name);
}

/* A variable that only a `where` uses can stand under `set`, but it tells no cells apart. */
static bool is_in_condition(const Draft *draft, size_t index, const char *name) {
    const Node *own = draft->named ? draft->experiment->levels[index].where : NULL;
    const Node *shared = draft->experiment->where;
    return (own && expression_uses(own->text, name)) || (shared && expression_uses(shared->text, name));
}

static bool is_swept(const Draft *draft, const char *name) {
    return node_pair(draft->for_each, name) ||
           (!draft->named && text_equal(draft->experiment->variable, name));
}

/* Gives the value to each workload that takes it, and marks the key as used. A value under `set` counts as
 * used even if every named level overrides it. A `--set` does not, since it would have no effect. */
static bool apply(const Draft *draft, const Pair *pair, bool is_override) {
    if (is_override &&
        (method_has_key(draft->scope->taken, pair->name) || is_swept(draft, pair->name) ||
         text_equal(pair->name, draft->experiment->variable) || draft_overrides_product(draft, pair))) {
        return true;
    }
    Setting setting = {0};
    for (size_t i = 0; i < draft->workload_count; i++) {
        if (!takes(draft, i, pair->name) && !is_in_condition(draft, i, pair->name)) {
            continue;
        }
        if (!setting.name && !draft_read_fixed_value(draft, pair, &setting)) {
            return false;
        }
        settings_put(draft->scope->reader->arena, &draft->workloads[i].settings, &setting);
        bool hidden =
            is_override && draft->named && settings_find(&draft->experiment->levels[i].settings, pair->name);
        pair->key->used = pair->key->used || !hidden;
    }
    return true;
}

static bool read_set(const Draft *draft) {
    const Scope *scope = draft->scope;
    const Node overrides = {
        .kind = NODE_MAP, .pairs = scope->overrides->pairs, .count = scope->overrides->count};
    const Node *layers[] = {NULL, NULL, scope->selected ? &overrides : NULL};
    static const char example[] = "{size: 32MiB, direction: h2d}";
    bool ok = scope_map(scope->reader, node_pair(scope->top, "set"), example, &layers[0]) &&
              scope_map(scope->reader, node_pair(scope->own, "set"), example, &layers[1]);
    /* The device decides which other parameters apply, so it goes first. */
    for (int pass = 0; pass < 2; pass++) {
        for (size_t i = 0; i < COUNT_OF(layers); i++) {
            for (size_t j = 0; ok && layers[i] && j < layers[i]->count; j++) {
                const Pair *pair = &layers[i]->pairs[j];
                bool hidden = i == 0 && layers[1] != layers[0] && node_pair(layers[1], pair->name);
                pair->key->used = pair->key->used || hidden;
                if (!hidden && text_equal(pair->name, "device") == (pass == 0)) {
                    ok = apply(draft, pair, layers[i] == &overrides);
                }
            }
        }
    }
    return ok;
}

static bool check_swept(const Draft *draft, const Pair *pair) {
    for (size_t i = 0; i < draft->workload_count; i++) {
        if (takes(draft, i, pair->name)) {
            return true;
        }
    }
    return refuse_unused_parameter(draft->scope->reader, pair, draft->experiment, 1);
}

static bool check_named_level(const Draft *draft, size_t index) {
    const Node *map = draft->named[index]->value;
    const Experiment alone = {.levels = &draft->experiment->levels[index], .level_count = 1};
    for (size_t i = 0; i < map->count; i++) {
        const Pair *pair = &map->pairs[i];
        if (draft_shapes_level(draft, index, pair->name)) {
            continue;
        }
        if (workload_owns_key(&draft->workloads[index], pair->name) || method_key_fits_level(pair->name)
                ? !pair->key->used
                : !takes(draft, index, pair->name) && !is_in_condition(draft, index, pair->name)) {
            return refuse_unused_parameter(draft->scope->reader, pair, &alone, 1);
        }
    }
    const Node *product = draft->products[index].map;
    for (size_t i = 0; product && i < product->count; i++) {
        if (!takes(draft, index, product->pairs[i].name)) {
            return refuse_unused_parameter(draft->scope->reader, &product->pairs[i], &alone, 1);
        }
    }
    return true;
}

/* `N` and `n` are one parameter. A user who made both names up meant two, and one would hide the other. */
static bool check_hidden(const Draft *draft, const Node *set, const Pair *hiding) {
    const Pair *hidden = hiding ? node_pair(set, hiding->name) : NULL;
    if (!hidden || text_equal(hidden->key->text, hiding->key->text) || value_common_parameter(hidden->name) ||
        settings_environment_name(hidden->name) || text_equal(hidden->name, "size")) {
        return true;
    }
    for (size_t i = 0; i < draft->workload_count; i++) {
        const Workload *workload = &draft->workloads[i];
        if (takes(draft, i, hidden->name) &&
            !workload_parameter(workload->spec, workload->taken, hidden->name)) {
            return REFUSE(draft->scope->reader, hidden->key,
                          "rename one of them, or spell them alike if they are the same parameter",
                          "names ignore letter case, so '%s' on line %zu would replace '%s'",
                          hiding->key->text, hiding->key->line + 1, hidden->key->text);
        }
    }
    return true;
}

static bool check_all_hidden(const Draft *draft, const Node *set, const Node *hiding) {
    bool ok = true;
    for (size_t i = 0; ok && hiding && hiding->kind == NODE_MAP && i < hiding->count; i++) {
        ok = check_hidden(draft, set, &hiding->pairs[i]);
    }
    return ok;
}

static bool check_letter_case(const Draft *draft) {
    const Pair *sets[] = {node_pair(draft->scope->top, "set"), node_pair(draft->scope->own, "set")};
    bool ok = true;
    for (size_t i = 0; ok && !draft->scope->overrides->has_run && i < COUNT_OF(sets); i++) {
        const Node *set = sets[i] ? sets[i]->value : NULL;
        ok = check_all_hidden(draft, set, sets[1] ? sets[1]->value : NULL) &&
             check_all_hidden(draft, set, draft->for_each) &&
             (draft->named || check_hidden(draft, set, draft->varied));
        for (size_t j = 0; ok && draft->named && j < draft->workload_count; j++) {
            ok = check_all_hidden(draft, set, draft->named[j]->value);
        }
    }
    return ok;
}

bool draft_read_parameters(Draft *draft) {
    bool ok = read_set(draft) && check_letter_case(draft) &&
              (!draft->varied || draft->named || check_swept(draft, draft->varied));
    for (size_t i = 0; ok && draft->for_each && i < draft->for_each->count; i++) {
        ok = check_swept(draft, &draft->for_each->pairs[i]);
    }
    for (size_t i = 0; ok && draft->named && i < draft->workload_count; i++) {
        ok = check_named_level(draft, i);
    }
    return ok;
}
