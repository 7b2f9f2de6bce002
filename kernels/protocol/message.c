#include "kernels/protocol/message.h"

#include "base/json.h"
#include "base/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char *const kind_names[] = {
    [VALUE_TEXT] = "text", [VALUE_NUMBER] = "number", [VALUE_BYTES] = "bytes",
    [VALUE_FLAG] = "flag", [VALUE_UNSET] = "unset",   NULL};
static const char *const status_names[] = {
    [OUTCOME_OK] = "ok", [OUTCOME_SKIPPED] = "skipped", [OUTCOME_FAILED] = "failed", NULL};
static const char open_status[] = "open";

/* Takes over `message`. What could not be built, as from text that is not UTF-8, becomes a line
 * that every decoder refuses. */
static char *finish_line(json_t *message) {
    json_object_set_new(message, "protocol", json_integer(PROTOCOL_VERSION));
    char *text = json_dumps(message, JSON_COMPACT);
    char *line = NULL;
    if (asprintf(&line, "%s\n", text ? text : "{}") < 0) {
        abort();
    }
    free(text);
    json_decref(message);
    return line;
}

static json_t *parse_line(Arena *arena, const char *line, const char *what, Error *error) {
    json_error_t problem;
    json_t *message = arena_json(arena, json_loads(line, 0, &problem));
    if (!message) {
        error_set(error, "malformed %s: %s", what, problem.text);
        return NULL;
    }
    json_int_t version = json_integer_value(json_object_get(message, "protocol"));
    if (version != PROTOCOL_VERSION) {
        error_set(error,
                  "malformed %s: it is in version %lld of the protocol, not %d; gpuexp and its workers must "
                  "come from one build",
                  what, version, PROTOCOL_VERSION);
        return NULL;
    }
    return message;
}

static bool is_within(json_int_t number, json_int_t maximum) {
    return number >= 0 && number <= maximum;
}

char *survey_encode(const MachineFacts *facts) {
    return finish_line(json_pack("{s:o}", "facts", mapping_to_json(&machine_facts_mapping, facts)));
}

bool survey_decode(Arena *arena, const char *line, MachineFacts **facts, Error *error) {
    json_t *message = parse_line(arena, line, "survey", error);
    if (!message) {
        return false;
    }
    const MachineFacts *machine = *facts =
        mapping_from_json(arena, &machine_facts_mapping, json_object_get(message, "facts"));
    if (!machine->gpus || (machine->gpu_count == 0 && !machine->no_gpu)) {
        return FAIL(error, "malformed survey: it names neither a GPU nor why there is none");
    }
    for (size_t i = 0; i < machine->gpu_count; i++) {
        if (!machine->gpus[i].name || !machine->gpus[i].uuid) {
            return FAIL(error, "malformed survey: GPU %zu lacks its name or UUID", i);
        }
    }
    return true;
}

static json_t *encode_settings(const Settings *settings) {
    json_t *items = json_array();
    for (size_t i = 0; i < settings->count; i++) {
        const Setting *setting = &settings->items[i];
        json_t *item =
            json_pack("[s,s,s,f]", setting->name, setting->text, kind_names[setting->kind], setting->number);
        json_array_append_new(items, item ? item : json_null());
    }
    return items;
}

static json_t *encode_names(const char *const *names, size_t count) {
    json_t *items = json_array();
    for (size_t i = 0; i < count; i++) {
        json_t *name = json_string(names[i]);
        json_array_append_new(items, name ? name : json_null());
    }
    return items;
}

static json_t *job_to_json(const Job *job) {
    json_t *message =
        json_pack("{s:s, s:o, s:o}", "workload", job->workload, "settings", encode_settings(&job->settings),
                  "metrics", encode_names(job->metrics, job->metric_count));
    json_object_set_new(message, "units", job->units ? encode_names(job->units, job->metric_count) : NULL);
    json_object_set(message, "definition", job->definition);
    json_object_set_new(message, "gpu", mapping_to_json(&gpu_facts_mapping, job->gpu));
    json_put_text(message, "cpus", job->binding.cpus);
    json_put_text(message, "policy", numa_policy_names[job->binding.policy]);
    json_put_text(message, "nodes", job->binding.nodes);
    json_object_set_new(message, "warmup", json_integer((json_int_t)job->warmup));
    json_object_set_new(message, "warmup_s", job->warmup_s > 0 ? json_real(job->warmup_s) : NULL);
    json_object_set_new(message, "repetitions", json_integer((json_int_t)job->repetitions));
    json_object_set_new(message, "min_time_s", json_real(job->min_time_s));
    json_object_set_new(message, "steady_limit_s", json_real(job->steady_limit_s));
    json_object_set_new(message, "enough_error", json_real(job->enough_error));
    json_object_set_new(message, "seed", json_integer(job->seed));
    json_object_set_new(message, "profile", json_boolean(job->profile));
    json_object_set_new(message, "baseline_has_failed", job->baseline_has_failed ? json_true() : NULL);
    json_object_set_new(message, "variants", json_string(job->variants));
    json_object_set_new(message, "trace_folder", json_string(job->trace_folder));
    if (job->baseline_level) {
        json_object_set_new(message, "baseline",
                            json_pack("{s:s, s:o, s:O}", "level", job->baseline_level, "settings",
                                      encode_settings(&job->baseline_settings), "definition",
                                      job->baseline_definition));
    }
    return message;
}

char *job_encode(const Job *job) {
    return finish_line(job_to_json(job));
}

char *request_encode(const CellRequest *request) {
    json_t *message = json_pack("{s:I, s:b, s:I, s:b, s:I}", "cell", (json_int_t)request->cell, "warm_up",
                                request->warms_up, "slice", (json_int_t)request->slice, "close",
                                request->closes, "siblings", (json_int_t)request->siblings);
    if (request->job) {
        json_t *job = job_to_json(request->job);
        json_object_set_new(message, "job", job ? job : json_null());
    }
    return finish_line(message);
}

static bool decode_settings(Arena *arena, const json_t *items, Settings *settings) {
    for (size_t i = 0; i < json_array_size(items); i++) {
        Setting *setting = ARENA_PUSH(arena, settings->items, settings->count);
        const char *kind = NULL;
        if (json_unpack(json_array_get(items, i), "[s,s,s,F!]", &setting->name, &setting->text, &kind,
                        &setting->number) != 0 ||
            text_index(kind, kind_names) < 0) {
            return false;
        }
        setting->kind = (ValueKind)text_index(kind, kind_names);
    }
    return json_is_array(items);
}

static bool decode_metrics(Arena *arena, const json_t *names, const json_t *units, Job *job) {
    job->metric_count = json_array_size(names);
    job->metrics = ARENA_NEW(arena, const char *, job->metric_count);
    job->units = ARENA_NEW(arena, const char *, job->metric_count);
    for (size_t i = 0; i < job->metric_count; i++) {
        const char *unit = json_string_value(json_array_get(units, i));
        job->units[i] = unit ? unit : "";
        job->metrics[i] = json_string_value(json_array_get(names, i));
        if (!job->metrics[i]) {
            return false;
        }
    }
    return json_is_array(names);
}

static bool decode_binding(const json_t *message, Binding *binding) {
    const char *name = json_text_at(message, "policy");
    int policy = name ? text_index(name, numa_policy_names) : -1;
    if (policy < 0) {
        return false;
    }
    *binding = (Binding){json_text_at(message, "cpus"), (NumaPolicy)policy, json_text_at(message, "nodes")};
    return binding->policy == NUMA_DEFAULT || binding->nodes;
}

static bool decode_baseline(Arena *arena, const json_t *baseline, Job *job) {
    job->baseline_level = json_text_at(baseline, "level");
    job->baseline_definition = json_object_get(baseline, "definition");
    return !baseline ||
           (job->baseline_level && json_is_object(job->baseline_definition) &&
            decode_settings(arena, json_object_get(baseline, "settings"), &job->baseline_settings));
}

static bool job_from_json(Arena *arena, json_t *message, Job *job, Error *error) {
    const json_t *gpu = json_object_get(message, "gpu");
    *job = (Job){.definition = json_object_get(message, "definition"),
                 .gpu = gpu ? mapping_from_json(arena, &gpu_facts_mapping, gpu) : NULL};
    json_int_t warmup = 0;
    json_int_t repetitions = 0;
    json_int_t seed = 0;
    json_error_t problem;
    if (json_unpack_ex(message, &problem, 0, "{s:s, s:I, s?F, s:I, s:F, s:I}", "workload", &job->workload,
                       "warmup", &warmup, "warmup_s", &job->warmup_s, "repetitions", &repetitions,
                       "min_time_s", &job->min_time_s, "seed", &seed) != 0) {
        return FAIL(error, "malformed job: %s", problem.text);
    }
    if (!is_within(warmup, MAX_REPETITIONS) || !is_within(repetitions, MAX_REPETITIONS) ||
        !is_within(seed, UINT32_MAX) || job->min_time_s < 0 || job->warmup_s < 0) {
        return FAIL(error, "malformed job: a number is out of range");
    }
    job->warmup = (size_t)warmup;
    job->repetitions = (size_t)repetitions;
    job->seed = (uint32_t)seed;
    job->steady_limit_s = fmax(0, json_number_at(message, "steady_limit_s"));
    job->enough_error = fmax(0, json_number_at(message, "enough_error"));
    job->profile = json_is_true(json_object_get(message, "profile"));
    job->baseline_has_failed = json_is_true(json_object_get(message, "baseline_has_failed"));
    job->variants = json_text_at(message, "variants");
    job->trace_folder = json_text_at(message, "trace_folder");
    if (!decode_settings(arena, json_object_get(message, "settings"), &job->settings) ||
        !decode_baseline(arena, json_object_get(message, "baseline"), job)) {
        return FAIL(error, "malformed job: bad settings; is all of their text UTF-8?");
    }
    if (!decode_metrics(arena, json_object_get(message, "metrics"), json_object_get(message, "units"), job) ||
        !decode_binding(message, &job->binding) || (job->definition && !json_is_object(job->definition)) ||
        (gpu && !json_is_object(gpu))) {
        return FAIL(error, "malformed job: bad metrics, binding, definition or GPU");
    }
    return true;
}

bool job_decode(Arena *arena, const char *line, Job *job, Error *error) {
    json_t *message = parse_line(arena, line, "job", error);
    return message && job_from_json(arena, message, job, error);
}

bool request_decode(Arena *arena, const char *line, CellRequest *request, Error *error) {
    json_t *message = parse_line(arena, line, "request", error);
    if (!message) {
        return false;
    }
    json_int_t cell = 0;
    json_int_t slice = 0;
    json_int_t siblings = 0;
    json_error_t problem;
    if (json_unpack_ex(message, &problem, 0, "{s:I, s?I, s?I}", "cell", &cell, "slice", &slice, "siblings",
                       &siblings) != 0) {
        return FAIL(error, "malformed request: %s", problem.text);
    }
    if (!is_within(cell, MAX_OPEN_CELLS - 1) || !is_within(slice, MAX_REPETITIONS) || siblings < 0) {
        return FAIL(error, "malformed request: a number is out of range");
    }
    json_t *members = json_object_get(message, "job");
    Job *job = members ? ARENA_NEW(arena, Job, 1) : NULL;
    *request = (CellRequest){.cell = (size_t)cell,
                             .job = job,
                             .warms_up = json_is_true(json_object_get(message, "warm_up")),
                             .slice = (size_t)slice,
                             .closes = json_is_true(json_object_get(message, "close")),
                             .siblings = (size_t)siblings};
    return !job || job_from_json(arena, members, job, error);
}

void job_set_counts(Job *job, size_t warmup, size_t repetitions) {
    job->warmup = warmup;
    job->warmup_s = 0;
    job->steady_limit_s = 0;
    job->repetitions = repetitions;
    job->min_time_s = 0;
    job->enough_error = 0;
}

bool job_is_warm(const Job *job, size_t warmups, double spent_s) {
    return warmups >= MAX_REPETITIONS || (warmups >= job->warmup && spent_s >= job->warmup_s);
}

bool job_is_done(const Job *job, size_t repetitions, double spent_s) {
    return repetitions >= MAX_REPETITIONS ||
           (repetitions > 0 && repetitions >= job->repetitions && spent_s >= job->min_time_s);
}

static json_t *encode_numbers(const double *numbers, size_t count) {
    json_t *array = json_array();
    for (size_t i = 0; i < count; i++) {
        json_array_append_new(array, isfinite(numbers[i]) ? json_real(numbers[i]) : json_null());
    }
    return array;
}

char *outcome_encode(const Outcome *outcome, size_t metric_count) {
    if (outcome->is_open) {
        return finish_line(json_pack("{s:s, s:b, s:f, s:b, s:o}", "status", open_status, "enough",
                                     outcome->has_enough, "spent_s", outcome->spent_s, "left_running",
                                     outcome->left_running, "values",
                                     encode_numbers(outcome->values, outcome->values ? metric_count : 0)));
    }
    json_t *message = json_object();
    json_put_text(message, "status", status_names[outcome->status]);
    json_put_text(message, "reason", outcome->reason);
    if (outcome->wrong_result) {
        json_object_set_new(message, "wrong_result", json_true());
    }
    json_object_set_new(message, "ends_worker", json_boolean(outcome->ends_worker));
    json_object_set_new(message, "disturbance", mapping_to_json(&disturbance_mapping, &outcome->disturbance));
    json_object_set_new(message, "timeline", mapping_to_json(&timeline_mapping, &outcome->timeline));
    json_object_set_new(message, "conditions",
                        outcome->conditions ? json_incref(outcome->conditions) : json_object());
    json_object_set_new(message, "warmups", json_integer((json_int_t)outcome->warmups));
    json_object_set_new(message, "started_s", encode_numbers(outcome->started_s, outcome->count));
    json_object_set_new(message, "values", encode_numbers(outcome->values, outcome->count * metric_count));
    return finish_line(message);
}

/* NULL unless `array` holds `rows` times `columns` numbers. In all columns but the first, null is NAN. */
static double *decode_numbers(Arena *arena, const json_t *array, size_t rows, size_t columns) {
    size_t count = rows * columns;
    if (!json_is_array(array) || json_array_size(array) != count) {
        return NULL;
    }
    double *numbers = ARENA_NEW(arena, double, count);
    for (size_t i = 0; i < count; i++) {
        const json_t *item = json_array_get(array, i);
        if (!json_is_number(item) && !(json_is_null(item) && i % columns > 0)) {
            return NULL;
        }
        numbers[i] = json_is_null(item) ? (double)NAN : json_number_value(item);
    }
    return numbers;
}

bool outcome_decode(Arena *arena, const char *line, size_t metric_count, Outcome *outcome, Error *error) {
    json_t *message = parse_line(arena, line, "outcome", error);
    if (!message) {
        return false;
    }
    const char *status = json_text_at(message, "status");
    if (text_equal(status, open_status)) {
        *outcome =
            (Outcome){.is_open = true,
                      .has_enough = json_is_true(json_object_get(message, "enough")),
                      .spent_s = fmax(0, json_number_at(message, "spent_s")),
                      .left_running = json_is_true(json_object_get(message, "left_running")),
                      .values = decode_numbers(arena, json_object_get(message, "values"), 1, metric_count)};
        return true;
    }
    if (!status || text_index(status, status_names) < 0) {
        return FAIL(error, "malformed outcome: it has no known status");
    }
    const json_t *started = json_object_get(message, "started_s");
    size_t count = json_array_size(started);
    *outcome = (Outcome){
        .status = (OutcomeStatus)text_index(status, status_names),
        .reason = json_text_at(message, "reason"),
        .wrong_result = json_is_true(json_object_get(message, "wrong_result")),
        .conditions = json_object_get(message, "conditions"),
        .count = count,
        .warmups = (size_t)json_integer_value(json_object_get(message, "warmups")),
        .started_s = decode_numbers(arena, started, count, 1),
        .values = decode_numbers(arena, json_object_get(message, "values"), count, metric_count),
    };
    const json_t *ends = json_object_get(message, "ends_worker");
    outcome->ends_worker = json_is_boolean(ends) ? json_is_true(ends) : outcome->status != OUTCOME_OK;
    mapping_read(arena, &disturbance_mapping, json_object_get(message, "disturbance"), &outcome->disturbance);
    mapping_read(arena, &timeline_mapping, json_object_get(message, "timeline"), &outcome->timeline);
    if (!outcome->started_s || !outcome->values || count > (size_t)2 * MAX_REPETITIONS ||
        outcome->warmups > count) {
        return FAIL(error,
                    "malformed outcome: its samples are not one number for each repetition and metric");
    }
    for (size_t i = 0; i < outcome->timeline.count; i++) {
        if (isnan(outcome->timeline.spans[i].start_s + outcome->timeline.spans[i].end_s)) {
            return FAIL(error, "malformed outcome: a span lacks its start or its end");
        }
    }
    bool complete =
        outcome->status == OUTCOME_OK ? count > 0 || metric_count == 0 : count == 0 && outcome->reason;
    if (!complete || !json_is_object(outcome->conditions)) {
        return FAIL(error, "malformed outcome: its samples, reason or conditions do not fit its status");
    }
    return true;
}
