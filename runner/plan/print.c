#include "runner/plan/print.h"

#include "base/json.h"
#include "base/table.h"
#include "base/text.h"
#include "runner/scenario/field.h"

static const char *describe_rounds(Arena *arena, const Method *method) {
    return method->precision > 0
               ? arena_printf(arena, "%zu to %zu rounds, until within ± %g%%", method->rounds,
                              method->max_rounds, 100 * method->precision)
               : arena_printf(arena, "%zu round%s", method->rounds, text_plural(method->rounds));
}

static const char *describe_repetitions(Arena *arena, const Level *level) {
    const Method *method = &level->workload->method;
    const char *filling = method->min_time_s > 0
                              ? arena_printf(arena, " or more, for %s%g s",
                                             method->until_precise ? "up to " : "", method->min_time_s)
                              : "";
    static const char *const isolations[] = {[ISOLATION_ROUND] = "",
                                             [ISOLATION_CELL] = "; a process for each cell",
                                             [ISOLATION_REPETITION] = "; a process for each repetition"};
    const char *warmup = method->until_steady   ? "warm-ups until steady"
                         : method->warmup_s > 0 ? arena_printf(arena, "warm-ups for %g s", method->warmup_s)
                                                : arena_printf(arena, "%zu warm-up%s", method->warmup,
                                                               text_plural(method->warmup));
    static const char *const interleavings[] = {
        [INTERLEAVE_BLOCKS] = "; in blocks", [INTERLEAVE_SLICES] = "; in slices", [INTERLEAVE_AUTO] = ""};
    return arena_printf(arena, "%s and %zu repetition%s%s%s%s", warmup, method->repetitions,
                        text_plural(method->repetitions), filling, isolations[method->isolation],
                        method->profile ? "" : interleavings[method->interleave]);
}

/* The configurations of a product share a line, which the first of them gives. NULL for the others. */
static const char *line_name(const Experiment *experiment, const Level *level) {
    bool follows = level > experiment->levels && level[-1].workload == level->workload;
    return !level->product ? level->name : follows ? NULL : level->product;
}

/* NULL where named levels repeat differently. */
static const char *describe_shared_repetitions(Arena *arena, const Experiment *experiment) {
    const char *first = describe_repetitions(arena, &experiment->levels[0]);
    for (size_t i = 1; experiment->named_levels && i < experiment->level_count; i++) {
        if (!text_equal(first, describe_repetitions(arena, &experiment->levels[i]))) {
            return NULL;
        }
    }
    return first;
}

static bool differs_between_levels(const Comparison *comparison, const char *name) {
    size_t i = 0;
    while (i < comparison->cell_count && !json_object_get(comparison->cells[i].level->differs, name)) {
        i++;
    }
    return i < comparison->cell_count;
}

/* What neither `vary` nor `for_each` changes, as the first cell has it. Fields that are tables go
 * into `tables` instead. */
static const char *describe_fixed(Arena *arena, const Matrix *matrix, json_t *tables) {
    const Comparison *comparison = &matrix->comparisons[0];
    const Level *level = comparison->cells[0].level;
    Settings all = plan_settings(arena, level, &comparison->context);
    Settings fixed = {0};
    for (size_t i = 0; i < all.count; i++) {
        const char *name = all.items[i].name;
        bool varies = level->differs ? json_object_get(level->differs, name) != NULL
                                     : settings_find(&level->settings, name) != NULL;
        if (!varies && !settings_find(&comparison->context, name)) {
            settings_put(arena, &fixed, &all.items[i]);
        }
    }
    const char *text = json_object_get(level->differs, "workload") ? NULL : level->workload->spec->name;
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach(level->workload->definition, name, value) {
        if (differs_between_levels(comparison, name) || settings_find(&fixed, name) ||
            json_is_object(json_array_get(value, 0))) {
            continue;
        }
        if (json_is_object(json_object_iter_value(json_object_iter(value)))) {
            json_object_set(tables, name, value);
        } else {
            text = text_append(arena, text, ", ",
                               arena_printf(arena, "%s=%s", name, field_display(arena, value)));
        }
    }
    return fixed.count ? text_append(arena, text, ", ", plan_describe(arena, &fixed)) : text;
}

static const char *describe_placement(Arena *arena, const Placement *placement) {
    const Binding *binding = &placement->binding;
    if (placement->skip) {
        return arena_printf(arena, "skipped: %s", placement->skip);
    }
    const char *gpus = NULL;
    for (size_t i = 0; i < placement->gpu_count; i++) {
        gpus = text_append(arena, gpus, "+", arena_printf(arena, "%.0f", placement->gpus[i]->index));
    }
    const char *text =
        gpus ? arena_printf(arena, "GPU%s %s", text_plural(placement->gpu_count), gpus) : "host";
    if (binding->cpus) {
        text = arena_printf(arena, "%s, CPUs %s", text, binding->cpus);
    }
    const char *how = binding->policy == NUMA_INTERLEAVE ? "interleaved over nodes" : "on node";
    return binding->nodes ? arena_printf(arena, "%s, memory %s %s", text, how, binding->nodes) : text;
}

static const char *describe_differences(Arena *arena, const Level *level) {
    const char *text = NULL;
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach(level->differs, name, value) {
        text = text_append(arena, text, ", ", arena_printf(arena, "%s=%s", name, json_display(arena, value)));
    }
    return text;
}

static void print_line(Arena *arena, const char *text, FILE *output) {
    if (text) {
        fprintf(output, "  %s\n", text_printable(arena, text));
    }
}

static void print_tables(Arena *arena, json_t *tables, FILE *output) {
    const char *name = NULL;
    json_t *table = NULL;
    json_object_foreach(tables, name, table) {
        print_line(arena, arena_printf(arena, "%s:", name), output);
        const char *key = NULL;
        json_t *row = NULL;
        json_object_foreach(table, key, row) {
            print_line(arena, arena_printf(arena, "  %s: %s", key, json_flow(arena, row)), output);
        }
    }
}

static void print_method(Arena *arena, const Experiment *experiment, FILE *output) {
    const char *shared = describe_shared_repetitions(arena, experiment);
    fprintf(output, "  %s; in each%s%s\n", describe_rounds(arena, &experiment->method), shared ? ", " : ":",
            shared ? shared : "");
    for (size_t i = 0; !shared && i < experiment->level_count; i++) {
        const Level *level = &experiment->levels[i];
        const char *name = line_name(experiment, level);
        print_line(arena,
                   name ? arena_printf(arena, "  %s: %s", name, describe_repetitions(arena, level)) : NULL,
                   output);
    }
}

static void print_named_levels(Arena *arena, const Experiment *experiment, FILE *output) {
    for (size_t i = 0; i < experiment->level_count; i++) {
        const Level *level = &experiment->levels[i];
        const char *name = line_name(experiment, level);
        const char *differences = name ? describe_differences(arena, level) : NULL;
        print_line(arena, differences ? arena_printf(arena, "%s: %s", name, differences) : NULL, output);
        print_line(arena,
                   name && level->where ? arena_printf(arena, "  %s where %s", name, level->where->text)
                                        : NULL,
                   output);
    }
    print_line(arena, experiment->where ? arena_printf(arena, "where %s", experiment->where->text) : NULL,
               output);
}

/* How many cells, from `first` on, are configurations of one product that differ in nothing that the table
 * shows. */
static size_t count_alike(const Comparison *comparison, size_t first) {
    const Cell *cell = &comparison->cells[first];
    size_t count = 1;
    while (cell->level->product && first + count < comparison->cell_count &&
           cell[count].level->workload == cell->level->workload && cell[count].baseline == cell->baseline &&
           cell[count].placement == cell->placement && !cell[count].fault == !cell->fault) {
        count++;
    }
    return count;
}

static void print_cells(Arena *arena, const Matrix *matrix, FILE *output) {
    enum { MOST_CONFIGURATIONS_LISTED = 8, FIRST_CONFIGURATIONS_LISTED = 3 };
    const Experiment *experiment = matrix->experiment;
    Table table = {.arena = arena, .alignment = "llll"};
    TABLE_ADD(&table, experiment->axis_count ? "for each" : NULL, experiment->variable,
              experiment->variable ? "against" : NULL, "runs on");
    const Placement *placement = NULL;
    const char *where = NULL;
    for (size_t i = 0; i < matrix->comparison_count; i++) {
        const Comparison *comparison = &matrix->comparisons[i];
        size_t alike_from = 0;
        size_t alike = 0;
        for (size_t j = 0; j < comparison->cell_count; j++) {
            const Cell *cell = &comparison->cells[j];
            if (j == alike_from + alike) {
                alike_from = j;
                alike = count_alike(comparison, j);
            }
            if (alike > MOST_CONFIGURATIONS_LISTED && j == alike_from + FIRST_CONFIGURATIONS_LISTED) {
                TABLE_ADD(&table, NULL,
                          arena_printf(arena, "and %zu more of %s", alike - FIRST_CONFIGURATIONS_LISTED,
                                       cell->level->product));
                j = alike_from + alike - 1;
                continue;
            }
            where = cell->placement == placement ? where : describe_placement(arena, cell->placement);
            placement = cell->placement;
            TABLE_ADD(&table, j ? NULL : plan_describe(arena, &comparison->context), cell->level->name,
                      cell->baseline == NO_BASELINE ? NULL : comparison->cells[cell->baseline].level->name,
                      cell->fault ? arena_printf(arena, "cannot run: %s", cell->fault) : where);
        }
    }
    table_print(&table, "    ", output);
}

static void print_matrix(const Matrix *matrix, FILE *output) {
    Arena arena = {0};
    const Experiment *experiment = matrix->experiment;
    const char *title = experiment->question
                            ? arena_printf(&arena, "%s: %s", experiment->name, experiment->question)
                            : experiment->name;
    fprintf(output, "\n%s\n", text_printable(&arena, title));
    json_t *tables = arena_json(&arena, json_object());
    print_line(&arena, describe_fixed(&arena, matrix, tables), output);
    print_tables(&arena, tables, output);
    print_method(&arena, experiment, output);
    print_named_levels(&arena, experiment, output);
    fputc('\n', output);
    print_cells(&arena, matrix, output);
    json_t *printed = arena_json(&arena, json_object());
    for (size_t i = 0; i <= matrix->comparison_count; i++) {
        const char *note = i < matrix->comparison_count ? matrix->comparisons[i].note : matrix->note;
        if (note && !json_object_get(printed, note)) {
            fputs(json_object_size(printed) ? "" : "\n", output);
            print_line(&arena, note, output);
            json_object_set_new(printed, note, json_null());
        }
    }
    arena_clear(&arena);
}

void plan_print(const Plan *plan, FILE *output) {
    Arena arena = {0};
    const Scenario *scenario = plan->scenario;
    fprintf(output, "Scenario %s: %zu experiment%s, %zu cell%s", text_printable(&arena, scenario->name),
            scenario->experiment_count, text_plural(scenario->experiment_count), plan->cell_count,
            text_plural(plan->cell_count));
    if (plan->skipped_count) {
        fprintf(output, ", of which this machine would skip %zu", plan->skipped_count);
    }
    fputc('\n', output);
    for (size_t i = 0; i < scenario->experiment_count; i++) {
        print_matrix(&plan->matrices[i], output);
    }
    arena_clear(&arena);
}
