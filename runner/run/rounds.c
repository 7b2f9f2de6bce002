#include "runner/run/rounds.h"

#include "base/clock.h"
#include "base/json.h"
#include "base/text.h"
#include "reports/stats/precision.h"
#include "runner/process/signals.h"
#include "runner/run/builds.h"
#include "runner/run/interleave.h"
#include "runner/run/named_files.h"
#include "runner/run/prepare.h"
#include "runner/run/screening.h"
#include "runner/run/tracing.h"

#include <libgen.h>

/* Commits fall between cells, never into a timed region. One follows each comparison's round, since the next
 * cell may take any time. Within a long round, this keeps the queue and the transactions short. */
static const double commit_interval_s = 0.5;

typedef struct {
    Arena arena;
    TaskList list;
    Slot *slots;
    size_t *stored; /* for each comparison, the rounds that it had at the start */
    WorkerPool pool;
    Store *store;
    Progress *progress;
    double committed_s;
    const char *build_stamp;
    json_t *digests; /* of the files that commands name */
    json_t *input_stamps;
    bool screening;    /* the rounds of screening come first, and are counted apart */
    size_t unrunnable; /* configurations that could not run */
    size_t round;
    size_t position;   /* how many cells have run in it */
    size_t last_round; /* as far as is known */
} Rounds;

static size_t count_living(const ComparisonRecord *comparison) {
    size_t count = 0;
    for (size_t i = 0; i < comparison->cell_count; i++) {
        count += cell_is_alive(&comparison->cells[i]);
    }
    return count;
}

size_t rounds_whole(const ExperimentRecord *experiment, const ComparisonRecord *comparison) {
    size_t whole = experiment->round_count;
    for (const CellRecord *cell = comparison->cells; cell < comparison->cells + comparison->cell_count;
         cell++) {
        size_t count = cell_is_alive(cell) ? cell_round_count(experiment, cell) : whole;
        whole = count < whole ? count : whole;
    }
    return whole;
}

size_t rounds_left(const ScenarioRecord *record) {
    size_t total = 0;
    for (size_t e = 0; e < record->experiment_count; e++) {
        const ExperimentRecord *experiment = &record->experiments[e];
        size_t planned = experiment->method.rounds;
        for (size_t c = 0; c < experiment->comparison_count; c++) {
            size_t whole = rounds_whole(experiment, &experiment->comparisons[c]);
            total += whole < planned ? (planned - whole) * count_living(&experiment->comparisons[c]) : 0;
        }
    }
    return total;
}

static bool needs_round(const Method *method, const ComparisonRecord *comparison, size_t round) {
    return round <= method->rounds ||
           (round <= method->max_rounds && !precision_reached(comparison, round - 1, method->precision));
}

bool rounds_are_over(const ExperimentRecord *experiment, const ComparisonRecord *comparison) {
    return count_living(comparison) == 0 ||
           !needs_round(&experiment->method, comparison, rounds_whole(experiment, comparison) + 1);
}

static double *main_values(Arena *scratch, const MeasurementRecord *measurement) {
    double *values = ARENA_NEW(scratch, double, measurement->count - measurement->warmup);
    for (size_t i = measurement->warmup; i < measurement->count; i++) {
        values[i - measurement->warmup] = measurement->values[i * measurement->cell->metric_count];
    }
    return values;
}

static double main_value(Arena *scratch, const Task *task, const MeasurementRecord *measurement) {
    return round_value(task->active->method, task->record->metrics, main_values(scratch, measurement),
                       measurement->count - measurement->warmup);
}

/* `earlier` rounds are there already. */
static void push_round(Arena *arena, MetricRecord *metric, size_t earlier, double value, Slices slices) {
    size_t count = earlier;
    *ARENA_PUSH(arena, metric->rounds, count) = value;
    *ARENA_PUSH(arena, metric->slices, earlier) = slices;
}

static Method method_of(const Rounds *rounds, const Task *task) {
    const Method *method = &task->cell->level->workload->method;
    return rounds->screening ? screening_method(*method) : *method;
}

/* Screening and the stopping rule read the main metric's value in each round from the record. */
static void keep_samples(Rounds *rounds, Arena *scratch, const Task *task, const Outcome *outcome) {
    const MeasurementRecord measurement = {
        .cell = task->record,
        .round = rounds->round,
        .screening = rounds->screening,
        .position = rounds->position,
        .conditions = outcome->conditions,
        .disturbance = outcome->disturbance,
        .timeline = outcome->timeline,
        .warmup = outcome->warmups,
        .count = outcome->count,
        .started_s = outcome->started_s,
        .values = outcome->values,
    };
    store_queue_measurement(rounds->store, &measurement);
    if (rounds->screening) {
        Screening *screening = &task->record->screening;
        screening->rounds[screening->round_count++] = main_value(scratch, task, &measurement);
        return;
    }
    task->record->status = CELL_OK;
    if (task->active->method->precision > 0) {
        const json_t *sizes = task->active->method->summary == SUMMARY_BEST
                                  ? NULL
                                  : json_object_get(outcome->conditions, SLICES_CONDITION);
        push_round(&rounds->arena, task->record->metrics, rounds->round - 1,
                   main_value(scratch, task, &measurement),
                   slices_cut(&rounds->arena, sizes, main_values(scratch, &measurement),
                              outcome->count - outcome->warmups));
    }
}

/* A product may have hundreds of configurations that cannot run, and the report sums them up. */
static void announce_failure(Rounds *rounds, Arena *scratch, const CellRecord *record, const char *name,
                             const char *reason) {
    if (!record->traits.cannot_run) {
        progress_message(rounds->progress,
                         arena_printf(scratch, "failed: %s%s: %s",
                                      record->traits.probe ? "the machine's probe " : "", name, reason));
    } else if (rounds->unrunnable++ == 0) {
        progress_message(rounds->progress,
                         arena_printf(scratch,
                                      "cannot run: %s: %s; the report has any further such configurations",
                                      name, reason));
    }
}

/* A cell that failed once shows no figure, so it gets no further rounds. */
static void give_up(Rounds *rounds, Arena *scratch, const Task *task, const char *name,
                    const Outcome *outcome) {
    CellRecord *record = task->record;
    size_t planned = task->active->method->rounds;
    bool has_run = record->status == CELL_OK || record->screening.round_count > 0 || outcome->wrong_result;
    record->status = outcome->status == OUTCOME_SKIPPED ? CELL_SKIPPED : CELL_FAILED;
    record->traits.cannot_run = record->traits.product && record->status == CELL_FAILED && !has_run;
    record->reason = outcome->reason;
    store_queue_cell_status(rounds->store, record);
    record->reason = NULL;
    rounds->progress->total -= !rounds->screening && planned > rounds->round ? planned - rounds->round : 0;
    if (record->status == CELL_FAILED) {
        announce_failure(rounds, scratch, record, name, outcome->reason);
    }
}

/* A scenario that builds its own program may well get other bytes each time, as nvcc gives them. */
static void check_program(Rounds *rounds, Arena *scratch, Task *task, Outcome *outcome) {
    const char *hash = json_text_at(outcome->conditions, "program_sha256");
    task->program_sha256 = task->program_sha256 ? task->program_sha256 : arena_text(&rounds->arena, hash);
    if (!hash || text_equal(hash, task->program_sha256)) {
        return;
    }
    const Disturbance change = {.causes = CAUSE_BIT(CAUSE_PROGRAM_CHANGED)};
    const Workload *workload = task->cell->level->workload;
    if (spec_may_build(workload->spec, workload->definition)) {
        disturbance_add(&outcome->disturbance, change);
    } else {
        *outcome = (Outcome){.status = OUTCOME_FAILED, .reason = disturbance_text(scratch, change)};
    }
}

/* A task from before it is measured until its outcome is stored. */
typedef struct {
    Task *task;
    const char *name;
    NamedFiles files;
    Trace *trace;
} Attempt;

static Attempt begin_task(Rounds *rounds, Arena *scratch, Task *task) {
    const Level *level = task->cell->level;
    const Settings *context = &task->active->comparison->context;
    const char *name = plan_cell_name(scratch, task->active->experiment, level, context);
    Settings settings = plan_settings(scratch, level, context);
    return (Attempt){task, name,
                     .files = named_files_find(scratch, rounds->pool.folder, level->workload->spec,
                                               level->workload->definition, &settings)};
}

static void check_files(Rounds *rounds, Arena *scratch, const NamedFiles *files, Outcome *outcome) {
    const char *changed = named_files_changed_input(files, rounds->input_stamps);
    if (changed) {
        *outcome =
            (Outcome){.status = OUTCOME_FAILED,
                      .reason = arena_printf(scratch, "the file %s has changed during the run", changed)};
    } else if (outcome->status == OUTCOME_OK) {
        named_files_record(files, rounds->digests, outcome->conditions);
    }
}

static bool commit_if_due(Rounds *rounds, ActiveComparison *active, Error *error) {
    bool ends_round = --active->cells_left == 0;
    if (ends_round && rounds->screening) {
        screening_drop(active, rounds->round, rounds->store); /* in one transaction with its evidence */
    }
    if (!ends_round && clock_monotonic_s() - rounds->committed_s < commit_interval_s) {
        return true;
    }
    bool ok = store_commit(rounds->store, error);
    rounds->committed_s = clock_monotonic_s();
    return ok;
}

static bool end_task(Rounds *rounds, Arena *scratch, const Attempt *attempt, Outcome outcome, Error *error) {
    Task *task = attempt->task;
    task->is_due = false;
    rounds->position++;
    check_files(rounds, scratch, &attempt->files, &outcome);
    if (outcome.status == OUTCOME_FAILED) {
        signals_await_slurm();
    }
    check_program(rounds, scratch, task, &outcome);
    if (!text_equal(build_stamp(scratch), rounds->build_stamp)) {
        return FAIL(error, "gpuexp was rebuilt or replaced during the run");
    }
    if (outcome.status == OUTCOME_OK) {
        if (task->active->has_chosen && !rounds->screening) {
            Interleaving taken = task->active->interleaving;
            taken.in_slices = json_object_get(outcome.conditions, SLICES_CONDITION) != NULL;
            interleaving_record(taken, outcome.conditions);
        }
        keep_samples(rounds, scratch, task, &outcome);
    } else if (!signals_caught()) {
        give_up(rounds, scratch, task, attempt->name, &outcome);
    }
    progress_advance(rounds->progress);
    return (!attempt->trace || store_add_trace(rounds->store, task->record, attempt->trace, error)) &&
           commit_if_due(rounds, task->active, error);
}

static Outcome measure_block(Rounds *rounds, Arena *scratch, Attempt *attempt) {
    Task *task = attempt->task;
    progress_begin(rounds->progress, rounds->round, rounds->last_round,
                   rounds->screening ? arena_printf(scratch, "screening %s", attempt->name) : attempt->name);
    const Method method = method_of(rounds, task);
    return task->tracing == TRACING_OFF || rounds->screening
               ? workers_measure(&rounds->pool, scratch, task, &method, NULL)
               : tracing_measure(&rounds->pool, scratch, task, &method, &attempt->trace);
}

/* A cell's check runs its baseline's code, so a baseline that has yet to run may be what crashed or hung. */
static Task *find_suspect(const Rounds *rounds, const Task *failed) {
    const CellRecord *baseline = signals_caught() ? NULL : task_spared_baseline(failed);
    for (Task *task = rounds->list.tasks; baseline && task < rounds->list.tasks + rounds->list.task_count;
         task++) {
        if (task->record == baseline) {
            return task->is_due ? task : NULL;
        }
    }
    return NULL;
}

static bool run_block(Rounds *rounds, Task *task, Error *error) {
    Arena scratch = {0};
    Attempt attempt = begin_task(rounds, &scratch, task);
    Outcome outcome = measure_block(rounds, &scratch, &attempt);
    Task *suspect = outcome.status == OUTCOME_FAILED ? find_suspect(rounds, task) : NULL;
    bool ok = true;
    if (suspect) {
        Attempt trial = begin_task(rounds, &scratch, suspect);
        Outcome of_suspect = measure_block(rounds, &scratch, &trial);
        ok = end_task(rounds, &scratch, &trial, of_suspect, error);
        outcome = ok && suspect->record->status == CELL_FAILED ? measure_block(rounds, &scratch, &attempt)
                                                               : outcome;
    }
    ok = ok && end_task(rounds, &scratch, &attempt, outcome, error);
    arena_clear(&scratch);
    return ok;
}

/* Afterwards all tasks have run, or one has failed, or the comparison takes blocks. */
static bool run_slices(Rounds *rounds, Task *const *tasks, size_t count, Error *error) {
    Arena scratch = {0};
    Attempt *attempts = ARENA_NEW(&scratch, Attempt, count);
    for (size_t i = 0; i < count; i++) {
        attempts[i] = begin_task(rounds, &scratch, tasks[i]);
    }
    progress_begin(rounds->progress, rounds->round, rounds->last_round,
                   arena_printf(&scratch, "%s, by turns with %zu more", attempts->name, count - 1));
    Outcome *outcomes[MAX_OPEN_CELLS] = {0};
    interleave_measure(&rounds->pool, &scratch, tasks, count, outcomes);
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        ok = !outcomes[i] || end_task(rounds, &scratch, &attempts[i], *outcomes[i], error);
    }
    arena_clear(&scratch);
    return ok;
}

/* Runs those cells of the comparison that take turns, in the order of the round. The others stay due. */
static bool run_together(Rounds *rounds, ActiveComparison *active, const Slot *slots, Error *error) {
    Arena scratch = {0};
    Task **tasks = ARENA_NEW(&scratch, Task *, active->cells_left);
    size_t count = 0;
    for (size_t found = 0; found < active->cells_left; slots++) {
        Task *task = &rounds->list.tasks[slots->cell];
        found += task->active == active;
        if (task->active == active && (!task->prepared || task->prepared->status == OUTCOME_OK)) {
            tasks[count++] = task;
        }
    }
    bool ok = true;
    while (ok && !signals_caught() && interleave_wants_turns(tasks, count)) {
        ok = run_slices(rounds, tasks, count, error);
        size_t due = 0;
        for (size_t i = 0; i < count; i++) {
            tasks[due] = tasks[i];
            due += tasks[i]->is_due;
        }
        count = due;
    }
    arena_clear(&scratch);
    return ok;
}

static bool is_stored(const Rounds *rounds, const ActiveComparison *active) {
    return rounds->round <= rounds->stored[active - rounds->list.comparisons];
}

/* Fills the slots with the tasks of the current round, in their order. */
static size_t draw_up_round(Rounds *rounds) {
    const TaskList *list = &rounds->list;
    for (ActiveComparison *active = list->comparisons; active < list->comparisons + list->comparison_count;
         active++) {
        active->finished = active->finished || (!is_stored(rounds, active) &&
                                                !needs_round(active->method, active->record, rounds->round));
    }
    size_t count = 0;
    rounds->last_round = rounds->round;
    for (const Task *task = list->tasks; task < list->tasks + list->task_count; task++) {
        size_t planned = task->active->method->rounds;
        if (cell_is_alive(task->record) && !task->active->finished && !is_stored(rounds, task->active)) {
            rounds->slots[count++] = task->slot;
            task->active->cells_left++;
            rounds->progress->total += rounds->round > planned;
            rounds->last_round = planned > rounds->last_round ? planned : rounds->last_round;
        }
    }
    schedule_round(rounds->slots, count, rounds->round);
    return count;
}

static bool run_round(Rounds *rounds, size_t count, Error *error) {
    rounds->position = 0;
    for (size_t i = 0; i < count; i++) {
        rounds->list.tasks[rounds->slots[i].cell].is_due = true;
    }
    bool ok = true;
    for (size_t i = 0; ok && i < count && !signals_caught(); i++) {
        Task *task = &rounds->list.tasks[rounds->slots[i].cell];
        if (!rounds->screening && task->active->begun_round != rounds->round) {
            task->active->begun_round = rounds->round;
            ok = run_together(rounds, task->active, &rounds->slots[i], error);
        }
        ok = ok && (!task->is_due || signals_caught() || run_block(rounds, task, error));
    }
    workers_clear(&rounds->pool);
    return ok;
}

/* Fills the slots for the current round of screening. Its progress also counts a round that must follow. */
static size_t draw_up_screening(Rounds *rounds) {
    size_t count = 0;
    screening_choose(&rounds->list, rounds->round);
    for (const Task *task = rounds->list.tasks; task < rounds->list.tasks + rounds->list.task_count; task++) {
        if (task->screens) {
            rounds->slots[count++] = task->slot;
            task->active->cells_left++;
        }
    }
    rounds->last_round = rounds->round > SCREENING_MIN_ROUNDS ? rounds->round : SCREENING_MIN_ROUNDS;
    rounds->progress->total = rounds->progress->done + count * (1 + rounds->last_round - rounds->round);
    schedule_round(rounds->slots, count, rounds->round);
    return count;
}

/* Screening has a progress of its own, because its pace says nothing of that of the later rounds. */
static bool screen(Rounds *rounds, Error *error) {
    Progress *overall = rounds->progress;
    Progress own = progress_start(overall->output, overall->quiet, 0);
    rounds->progress = rounds->pool.progress = &own;
    rounds->screening = true;
    bool ok = true;
    for (rounds->round = 1; ok && rounds->round <= SCREENING_MAX_ROUNDS && !signals_caught();
         rounds->round++) {
        ok = run_round(rounds, draw_up_screening(rounds), error);
    }
    rounds->screening = false;
    rounds->progress = rounds->pool.progress = overall;
    progress_leave_out(overall, clock_monotonic_s() - own.started_s);
    for (const Task *task = rounds->list.tasks; task < rounds->list.tasks + rounds->list.task_count; task++) {
        overall->total -= cell_is_alive(task->record) ? 0 : task->active->method->rounds;
    }
    return ok;
}

/* Returns the most rounds that a comparison has. Their values move to arrays that can grow. */
static size_t recall_rounds(Rounds *rounds, const ScenarioRecord *record) {
    size_t most = 0;
    size_t *stored = rounds->stored = ARENA_NEW(&rounds->arena, size_t, rounds->list.comparison_count);
    for (size_t e = 0; e < record->experiment_count; e++) {
        const ExperimentRecord *experiment = &record->experiments[e];
        most = experiment->round_count > most ? experiment->round_count : most;
        for (size_t c = 0; c < experiment->comparison_count; c++) {
            *stored++ = rounds_whole(experiment, &experiment->comparisons[c]);
        }
    }
    for (Task *task = rounds->list.tasks; task < rounds->list.tasks + rounds->list.task_count; task++) {
        size_t whole = rounds->stored[task->active - rounds->list.comparisons];
        task->program_sha256 = whole || task->record->screening.round_count
                                   ? build_of_program(&rounds->arena, task->record)
                                   : NULL;
        MetricRecord *metric = task->record->metrics;
        const MetricRecord read = *metric;
        metric->rounds = NULL;
        metric->slices = NULL;
        for (size_t r = 0; r < whole; r++) {
            push_round(&rounds->arena, metric, r, read.rounds[r], read.slices ? read.slices[r] : (Slices){0});
        }
        if (whole > 0) {
            json_t *conditions = arena_json(&rounds->arena, cell_conditions(task->record, whole - 1));
            task->active->has_chosen = interleaving_read(conditions, &task->active->interleaving);
        }
    }
    return most;
}

/* A cell runs its baseline's code too, on its own GPU. Comparisons that are over need nothing. */
static void prepare_tasks(Rounds *rounds, Preparation *preparation) {
    for (Task *task = rounds->list.tasks; task < rounds->list.tasks + rounds->list.task_count; task++) {
        const ActiveComparison *active = task->active;
        if (!needs_round(active->method, active->record,
                         rounds->stored[active - rounds->list.comparisons] + 1)) {
            continue;
        }
        const Settings *context = &active->comparison->context;
        const GpuFacts *gpu = facts_gpu(rounds->pool.machine->facts, task->cell->placement->gpu);
        const Variant *variant = preparation_add(preparation, task->cell->level, context, gpu);
        task->prepared = variant ? &variant->outcome : NULL;
        if (task_baseline(task)) {
            preparation_add(preparation, task_baseline(task), context, gpu);
        }
    }
    preparation_run(preparation, rounds->progress);
    rounds->pool.variants = preparation->folder.path;
}

bool rounds_run(const Plan *plan, ScenarioRecord *record, Store *store, Progress *progress, Error *error) {
    Rounds rounds = {.store = store, .progress = progress, .committed_s = clock_monotonic_s()};
    rounds.build_stamp = build_stamp(&rounds.arena);
    rounds.digests = arena_json(&rounds.arena, json_object());
    rounds.input_stamps = arena_json(&rounds.arena, json_object());
    rounds.list = task_list_create(&rounds.arena, plan, record);
    rounds.slots = ARENA_NEW(&rounds.arena, Slot, rounds.list.task_count);
    rounds.pool =
        (WorkerPool){plan->machine, dirname(arena_text(&rounds.arena, plan->scenario->source->name)),
                     .progress = progress};
    size_t last_stored = recall_rounds(&rounds, record);
    Preparation preparation = {.plan = plan};
    prepare_tasks(&rounds, &preparation);
    bool ok = screen(&rounds, error);
    for (rounds.round = 1; ok && !signals_caught(); rounds.round++) {
        size_t count = draw_up_round(&rounds);
        if (count == 0 && rounds.round > last_stored) {
            break;
        }
        ok = run_round(&rounds, count, error);
    }
    keeper_stop(&rounds.pool.keeper);
    for (size_t i = 0; i < rounds.list.task_count; i++) {
        rounds.list.tasks[i].record->metrics[0].rounds = NULL;
        rounds.list.tasks[i].record->metrics[0].slices = NULL;
    }
    preparation_close(&preparation);
    arena_clear(&rounds.arena);
    return ok;
}
