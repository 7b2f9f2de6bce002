#include "runner/run/task.h"

#include "base/json.h"

#include <string.h>
#include <unistd.h>

/* A key that is equal for tasks that can share a worker process. It covers all that is fixed when a process
 * starts, or that stays behind for later cells. Workloads that start programs share with no others, because
 * such a program must not find a CUDA context on its GPU. */
static char *process_key(Arena *arena, const Task *task, const Settings *settings) {
    const Level *level = task->cell->level;
    json_t *key = arena_json(arena, mapping_to_json(&placement_mapping, &task->record->placement));
    json_object_set_new(key, "gpu", json_integer(task->cell->placement->gpu));
    json_object_set_new(key, "any_gpu", json_boolean(!settings_find(settings, "device")));
    json_object_set_new(key, "programs", json_boolean(level->workload->spec->starts_programs));
    json_object_set_new(key, "attached", json_boolean(task->needs.is_attached));
    json_object_set_new(key, "cupti", json_boolean(task->needs.uses_cupti));
    json_put_text(key, "worker", task->needs.program);
    json_put_text(key, "interpreter", task->needs.interpreter);
    json_put_text(key, "user_code", task->needs.user_code);
    for (size_t i = 0; i < settings->count; i++) {
        const Setting *setting = &settings->items[i];

        if (settings_environment_name(setting->name)) {
            json_object_set_new(key, setting->name,
                                setting->kind == VALUE_UNSET ? json_null() : json_string(setting->text));
        }
    }
    return json_dumps(key, JSON_COMPACT | JSON_SORT_KEYS);
}

/* Tasks with the same key share a process, which is numbered after the first of them. */
static void assign_process(TaskList *list, json_t *first_by_key, Task *task) {
    Arena scratch = {0};
    Settings settings = plan_settings(&scratch, task->cell->level, &task->active->comparison->context);
    const Workload *workload = task->cell->level->workload;
    const CellSettings *cell = spec_bind(&scratch, workload->spec, workload->definition, &settings);
    task->needs = spec_needs(cell);
    task->tracing = !cell->trace ? TRACING_OFF : cell->trace_timed_runs ? TRACING_TIMED_RUNS : TRACING_APART;
    const Trace *stored = task->record->program_trace;
    task->has_trace = stored && stored->summary.end != TRACE_INTERRUPTED;
    const Method *method = &task->active->experiment->method;
    /* What one level's code sets for its whole process would hold for all that take turns there. */
    bool needs_own = task->needs.user_code && method->interleave == INTERLEAVE_SLICES;
    Isolation asked = needs_own && method->isolation == ISOLATION_ROUND ? ISOLATION_CELL : method->isolation;
    task->needs.isolation = asked > task->needs.isolation ? asked : task->needs.isolation;

    Slot *slot = &task->slot;
    slot->process = slot->cell;
    if (task->needs.isolation == ISOLATION_ROUND) {
        char *key = process_key(&scratch, task, &settings);
        const json_t *first = json_object_get(first_by_key, key);
        if (first) {
            slot->process = (size_t)json_integer_value(first);
        } else {
            json_object_set_new(first_by_key, key, json_integer((json_int_t)slot->cell));
        }
        free(key);
    }
    arena_clear(&scratch);
    slot->process_seed = list->tasks[slot->process].slot.seed;
}

static void add_tasks(TaskList *list, json_t *first_by_key, ActiveComparison *active) {
    for (size_t i = 0; i < active->comparison->cell_count; i++) {
        Task task = {
            active, &active->comparison->cells[i], &active->record->cells[i],
            .slot = {list->task_count, list->comparison_count, .seed = active->experiment->method.seed}};
        if (cell_is_alive(task.record)) {
            list->tasks[list->task_count] = task;
            assign_process(list, first_by_key, &list->tasks[list->task_count++]);
        }
    }
}

TaskList task_list_create(Arena *arena, const Plan *plan, ScenarioRecord *record) {
    TaskList list = {.comparisons = ARENA_NEW(arena, ActiveComparison, plan->cell_count),
                     .tasks = ARENA_NEW(arena, Task, plan->cell_count)};
    json_t *first_by_key = json_object();
    for (size_t i = 0; i < record->experiment_count; i++) {
        const Matrix *matrix = &plan->matrices[i];
        for (size_t j = 0; j < matrix->comparison_count; j++) {
            ActiveComparison *active = &list.comparisons[list.comparison_count];
            *active = (ActiveComparison){matrix->experiment, &matrix->comparisons[j],
                                         &record->experiments[i].comparisons[j],
                                         .method = &record->experiments[i].method};
            add_tasks(&list, first_by_key, active);
            list.comparison_count++;
        }
    }
    json_decref(first_by_key);
    return list;
}

const Level *task_baseline(const Task *task) {
    const WorkloadSpec *spec = task->cell->level->workload->spec;
    size_t index = task->cell->baseline;
    const Level *baseline = index == NO_BASELINE ? NULL : task->active->comparison->cells[index].level;
    return spec->wants_baseline && baseline && baseline->workload->spec == spec ? baseline : NULL;
}

const CellRecord *task_spared_baseline(const Task *task) {
    bool is_spared = task_baseline(task) && task->cell->level->workload->spec->outlives_baseline;
    return is_spared ? &task->active->record->cells[task->cell->baseline] : NULL;
}

bool task_starts_programs(const Task *task) {
    return task->cell->level->workload->spec->starts_programs;
}

bool cell_is_alive(const CellRecord *cell) {
    return cell->status == CELL_PENDING || (cell->status == CELL_OK && !cell_was_dropped(cell));
}

char **task_environment(Arena *arena, const Task *task, const Settings *settings, const char *jit_cache) {
    Settings changes = {0};
    if (jit_cache) {
        const Setting cache[] = {
            {.name = "CUDA_CACHE_PATH", .text = jit_cache},
            {.name = "CUDA_CACHE_DISABLE", .text = task->needs.jit_cache == JIT_CACHE_OFF ? "1" : "0"},
            {.name = "CUDA_CACHE_MAXSIZE",
             .kind = VALUE_UNSET}, /* a small one would keep the cache from getting warm */
        };
        for (size_t i = 0; i < COUNT_OF(cache); i++) {
            settings_put(arena, &changes, &cache[i]);
        }
    }
    for (size_t i = 0; i < settings->count; i++) {
        Setting change = settings->items[i];
        change.name = settings_environment_name(change.name);
        if (change.name && !settings_find(&changes, change.name)) {
            settings_put(arena, &changes, &change);
        }
    }
    /* By UUID, because indices change their meaning with CUDA_DEVICE_ORDER and with this very variable. */
    if (settings_find(settings, "device")) {
        const char *uuids = placement_uuids(arena, task->cell->placement);
        settings_put(arena, &changes, &(Setting){.name = "CUDA_VISIBLE_DEVICES", .text = uuids});
    }
    char **entries = NULL;
    size_t count = 0;
    for (char **entry = environ; *entry; entry++) {
        if (!settings_find(&changes, arena_printf(arena, "%.*s", (int)strcspn(*entry, "="), *entry))) {
            *ARENA_PUSH(arena, entries, count) = *entry;
        }
    }
    for (size_t i = 0; i < changes.count; i++) {
        if (changes.items[i].kind != VALUE_UNSET) {
            *ARENA_PUSH(arena, entries, count) =
                arena_printf(arena, "%s=%s", changes.items[i].name, changes.items[i].text);
        }
    }
    *ARENA_PUSH(arena, entries, count) = NULL;
    return entries;
}
