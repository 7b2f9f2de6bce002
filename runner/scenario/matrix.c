/* Reads the shape of an experiment's matrix: `for_each`, `baseline` and `exclude`. */
#include "base/text.h"
#include "runner/scenario/draft.h"
#include "runner/scenario/value.h"

#include <strings.h>

static bool check_not_varied(const Draft *draft, const Pair *pair) {
    const Experiment *experiment = draft->experiment;
    bool varied = text_equal(pair->name, experiment->variable);
    for (size_t i = 0; experiment->named_levels && i < experiment->level_count; i++) {
        varied = varied || settings_find(&experiment->levels[i].settings, pair->name);
    }
    return !varied || REFUSE(draft->scope->reader, pair->key, "keep it in one of the two",
                             "'%s' stands under both `vary` and `for_each`", pair->name);
}

static bool read_axes(Draft *draft) {
    const Scope *scope = draft->scope;
    Experiment *experiment = draft->experiment;
    size_t cells = experiment->level_count;
    if (!scope_map(scope->reader, scope_pair(scope, "for_each"), "{direction: [h2d, d2h]}",
                   &draft->for_each) ||
        !series_check_room(scope->reader, experiment->place, (double)cells, *scope->cells_left)) {
        return false;
    }
    for (size_t i = 0; draft->for_each && i < draft->for_each->count; i++) {
        const Pair *pair = &draft->for_each->pairs[i];
        Axis *axis = ARENA_PUSH(scope->reader->arena, experiment->axes, experiment->axis_count);
        const Node *node = NULL;
        if (!check_not_varied(draft, pair) || !series_node(scope, pair, &node) ||
            !series_read(scope->reader, &draft->specs, pair->name, node, *scope->cells_left / cells, axis)) {
            return false;
        }
        cells *= axis->count;
    }
    *scope->cells_left -= cells;
    return true;
}

/* The values of the variable or of a key of `for_each`. */
typedef struct {
    const char *name;
    const char **texts; /* NULL-terminated */
    bool named;
    bool open; /* `all` or `--set` decides the values, so the scenario may name one that is not there */
} Choices;

/* `axis` is NULL for the variable. */
static Choices choices_of(const Draft *draft, const Axis *axis) {
    const Experiment *experiment = draft->experiment;
    size_t count = axis ? axis->count : experiment->level_count;
    Choices choices = {.name = axis ? axis->name : experiment->variable,
                       .texts = ARENA_NEW(draft->scope->reader->arena, const char *, count + 1),
                       .named = !axis && experiment->named_levels};
    choices.open = scope_override(draft->scope, choices.name) != NULL;
    for (size_t i = 0; i < count; i++) {
        choices.texts[i] = axis ? axis->values[i].text : experiment->levels[i].name;
        choices.open =
            choices.open ||
            (!choices.named && value_is_all(&(Setting){.name = choices.name, .text = choices.texts[i]}));
    }
    return choices;
}

/* The choice that is spelled so, or NULL. */
static const char *find_choice(const Choices *choices, const char *text) {
    for (const char **choice = choices->texts; *choice; choice++) {
        if (choices->named ? strcasecmp(*choice, text) == 0 : text_equal(*choice, text)) {
            return *choice;
        }
    }
    return NULL;
}

static bool read_choice(const Draft *draft, const Choices *choices, const Node *node, Setting *setting) {
    const Reader *reader = draft->scope->reader;
    *setting = (Setting){.name = choices->name, .text = node->text};
    if (choices->named ? !node_expect(reader, node, NODE_SCALAR, choices->name, choices->texts[0])
                       : !series_read_value(reader, &draft->specs, choices->name, node, setting)) {
        return false;
    }
    const char *found = find_choice(choices, setting->text);
    setting->text = found ? found : setting->text;
    return found || choices->open ||
           REFUSE(reader, node,
                  arena_printf(reader->arena, "its values are %.300s",
                               text_join(reader->arena, choices->texts, ", ")),
                  "'%s' is not among the values of '%s'", node->text, choices->name);
}

/* A level that is spelled `none` or `previous` wins over the keyword. */
static bool read_baseline(Draft *draft, const Choices *levels) {
    static const char *const keywords[] = {"previous", "none", NULL};
    Experiment *experiment = draft->experiment;
    const Pair *pair = scope_pair(draft->scope, "baseline");
    if (!pair || (!experiment->variable && !node_pair(draft->scope->own, "baseline"))) {
        return true;
    }
    int keyword = text_index(pair->value->text, keywords);
    if (keyword >= 0 && !(experiment->variable && find_choice(levels, keywords[keyword]))) {
        experiment->baseline = keyword == 0 ? BASELINE_PREVIOUS : BASELINE_NONE;
        return true;
    }
    if (!experiment->variable) {
        return REFUSE(draft->scope->reader, pair->key, "add `vary`, or remove it",
                      "without `vary` there is no baseline");
    }
    Setting level;
    if (!read_choice(draft, levels, pair->value, &level)) {
        return false;
    }
    bool replaced = scope_override(draft->scope, levels->name) && !find_choice(levels, level.text);
    experiment->baseline = replaced ? BASELINE_FIRST : BASELINE_LEVEL;
    experiment->baseline_level = level.text;
    return true;
}

static bool read_exclude(const Draft *draft, const Choices *choices, const char *const *keys,
                         const Node *node, Settings *exclude) {
    const Reader *reader = draft->scope->reader;
    if (node->kind != NODE_MAP || node->count == 0 || !keys[0]) {
        return REFUSE(reader, node, "write it like exclude: [{operation: read, size: 4MiB}]",
                      "an entry of `exclude` gives values of keys under `vary` and `for_each`");
    }
    bool ok = node_expect_keys(reader, node, keys);
    for (size_t i = 0; ok && i < node->count; i++) {
        const Pair *pair = &node->pairs[i];
        ok = read_choice(draft, &choices[text_index(pair->name, keys)], pair->value,
                         ARENA_PUSH(reader->arena, exclude->items, exclude->count));
    }
    return ok;
}

static bool read_excludes(Draft *draft, const Choices *levels) {
    const Reader *reader = draft->scope->reader;
    Experiment *experiment = draft->experiment;
    const Pair *pair = scope_pair(draft->scope, "exclude");
    if (!pair || pair->value->kind == NODE_NULL) {
        return true;
    }
    if (node_length(pair->value) > SCENARIO_MAX_EXCLUDES) {
        return REFUSE(reader, pair->key, NULL, "`exclude` passes the limit of %d entries",
                      SCENARIO_MAX_EXCLUDES);
    }
    Choices *choices = ARENA_NEW(reader->arena, Choices, experiment->axis_count + 1);
    const char **keys = ARENA_NEW(reader->arena, const char *, experiment->axis_count + 2);
    for (size_t i = 0; i <= experiment->axis_count; i++) {
        choices[i] = i < experiment->axis_count ? choices_of(draft, &experiment->axes[i]) : *levels;
        keys[i] = choices[i].name;
    }
    bool ok = true;
    for (size_t i = 0; ok && i < node_length(pair->value); i++) {
        ok = read_exclude(draft, choices, keys, node_item(pair->value, i),
                          ARENA_PUSH(reader->arena, experiment->excludes, experiment->exclude_count));
    }
    return ok;
}

bool draft_read_matrix(Draft *draft) {
    if (!read_axes(draft)) {
        return false;
    }
    Choices levels = draft->experiment->variable ? choices_of(draft, NULL) : (Choices){0};
    return read_baseline(draft, &levels) && read_excludes(draft, &levels);
}
