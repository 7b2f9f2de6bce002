#include "kernels/workloads/python/function.h"

#include "base/json.h"
#include "base/text.h"
#include "base/units.h"
#include "kernels/protocol/element.h"
#include "kernels/protocol/trace_folder.h"
#include "kernels/workloads/python/spec.h"

#include <stdlib.h>

enum { PAIRS = 15 };

/* By how much an honest call on new inputs may be slower than a repeated one. A CPU also learns the branches
 * of a short call, which can make sorting several times as fast, so up to the last ratio it is only warned
 * of. */
static const double most_gpu_ratio = 1.5;
static const double most_wall_ratio = 2.5;
static const double most_learnt_ratio = 10;

/* The loop between worker_main() and the operations knows nothing of Python, so these cannot be passed down.
 */
static PythonCallback *python;
static uint64_t attached_ns;

void gpuexp_python_attach(PythonCallback *callback) {
    python = callback;
    attached_ns = trace_now_ns();
}

static bool read_reply(Function *function, const char *text, Error *error) {
    Measurement *measurement = function->measurement;
    json_t *reply = json_loads(text, 0, NULL);
    if (!reply) {
        return FAIL(error, "the Python worker's reply is not JSON");
    }
    arena_json(measurement->arena, reply);
    json_object_update(measurement->conditions, json_object_get(reply, "conditions"));
    const json_t *warnings = json_object_get(reply, "warnings");
    for (size_t i = 0; i < json_array_size(warnings); i++) {
        const json_t *warning = json_array_get(warnings, i);
        measurement_warn(measurement, json_text_at(warning, "code"), json_text_at(warning, "message"), NULL);
    }
    const json_t *opened = json_object_get(reply, "opened");
    if (opened) {
        function->changes_arguments = json_is_true(json_object_get(opened, "changes_arguments"));
        function->first_call_s = json_number_value(json_object_get(opened, "first_call_s"));
        function->cupti = json_text_at(opened, "cupti");
        function->stream = (uintptr_t)json_integer_value(json_object_get(opened, "stream"));
    }
    measurement->wrong_result |= json_is_true(json_object_get(reply, "wrong_result"));
    return !json_text_at(reply, "error") || FAIL(error, "%s", json_text_at(reply, "error"));
}

static bool ask(Function *function, PythonStep step, const char *request, Error *error) {
    const char *reply = python(step, function, request, &function->times);
    return !reply || read_reply(function, reply, error);
}

bool function_step(Function *function, PythonStep step, Error *error) {
    return ask(function, step, NULL, error);
}

static json_t *describe_level(Arena *arena, json_t *definition, const Settings *settings) {
    Settings variables = {0};
    json_t *environment = json_object();
    for (const Setting *setting = settings->items; setting < settings->items + settings->count; setting++) {
        const char *name = settings_environment_name(setting->name);
        if (name) {
            json_object_set_new(environment, name,
                                setting->kind == VALUE_UNSET ? json_null() : json_string(setting->text));
        } else if (python_has_variable(definition, setting->name)) {
            settings_put(arena, &variables, setting);
        }
    }
    const json_t *source = json_object_get(definition, "source");
    Work work;
    Error ignored;
    work_read(definition, settings, &work, &(FieldPath){0}, &ignored);
    const ElementType *rounds_to = element_of_arithmetic(work.arithmetic);
    return json_pack("{ss ss ss ss ss so so sb ss?}", "path", json_text_at(source, "path"), "text",
                     json_text_at(source, "text"), "function", settings_text(settings, PYTHON_FUNCTION),
                     "inputs", settings_text(settings, PYTHON_INPUTS), "interpreter",
                     python_interpreter(settings), "variables", settings_to_json(&variables), "environment",
                     environment, "on_gpu", !text_equal(settings_text(settings, "device"), "cpu"),
                     "rounds_to", rounds_to ? rounds_to->name : NULL);
}

static char *describe_cell(const Function *function, double tolerance) {
    Arena *arena = function->measurement->arena;
    const Job *job = function->measurement->job;
    json_t *baseline = job->baseline_definition
                           ? describe_level(arena, job->baseline_definition, &job->baseline_settings)
                           : NULL;
    json_t *request =
        json_pack("{so so? sI sb so?}", "level", describe_level(arena, job->definition, &job->settings),
                  "baseline", baseline, "seed", (json_int_t)job->seed, "is_checked", function->is_checked,
                  "tolerance", json_real(tolerance));
    return json_dumps(arena_json(arena, request), JSON_COMPACT);
}

bool function_open(Function *function, Measurement *measurement, Error *error) {
    const Job *job = measurement->job;
    if (!python) {
        return FAIL(error, "python cells run only in a Python interpreter");
    }
    *function = (Function){measurement, work_of(measurement->settings), .least_time_s = INFINITY};
    trace_folder_write_run(job->trace_folder, &(TracedRun){.start_ns = attached_ns});
    double tolerance = NAN;
    if (!element_read_comparison(json_text_at(job->definition, "compare"), &function->is_checked, &tolerance,
                                 error)) {
        return false;
    }
    function->is_checked = function->is_checked && !job->profile && !job->trace_folder;
    char *request = describe_cell(function, tolerance);
    bool ok = request ? ask(function, PYTHON_OPEN, request, error) : FAIL(error, "out of memory");
    free(request);
    return ok;
}

bool function_close(Function *function, Error *error) {
    if (!function->measurement) {
        return true;
    }
    trace_folder_write_run(function->measurement->job->trace_folder,
                           &(TracedRun){.start_ns = attached_ns, .end_ns = trace_now_ns()});
    return function_step(function, PYTHON_CLOSE, error);
}

void function_report(Function *function, double time_s, CallTimes times) {
    Measurement *measurement = function->measurement;
    measurement_report(measurement, FLOP_RATE, function->work.flops / time_s);
    measurement_report(measurement, "bandwidth", function->work.moved_bytes / time_s);
    measurement_report(measurement, "time", time_s);
    measurement_report(measurement, "wall_time", times.wall_s);
    measurement_report(measurement, "launch_time", times.launch_s);
    measurement_report(measurement, "first_call", function->first_call_s);
    function->least_time_s = fmin(function->least_time_s, time_s);
}

/* The microseconds are for the jitter of short calls. */
static bool is_much_longer(Stopwatch stopwatch, double fresh_s, double repeated_s) {
    return fresh_s > (stopwatch.is_wall ? most_wall_ratio : most_gpu_ratio) * repeated_s + 2e-6;
}

/* The call before it is a repetition, for a function that keeps only its last result. */
static bool time_after_repetition(Stopwatch stopwatch, PythonStep before, double *time_s, Error *error) {
    return stopwatch.time(stopwatch.state, PYTHON_RESTORE, time_s, error) &&
           stopwatch.time(stopwatch.state, before, time_s, error);
}

static bool conclude_reuse(Function *function, Stopwatch stopwatch, double fresh_s, Error *error) {
    Arena *arena = function->measurement->arena;
    const char *times =
        arena_printf(arena, "it takes %s on new inputs, and %s when it gets the same again",
                     units_format(arena, fresh_s, "s"), units_format(arena, function->least_time_s, "s"));
    if (stopwatch.is_wall && fresh_s < most_learnt_ratio * function->least_time_s) {
        measurement_warn(
            function->measurement, "faster_again",
            "it is several times slower on new inputs than in its repetitions, so it reuses results, "
            "or the CPU has learnt its branches; larger inputs rule the latter out",
            times);
        return true;
    }
    return WRONG(function, error, "the function's repetitions reuse earlier results: %s", times);
}

/* Making inputs leaves the caches in another state than the repetitions had. So a slow call on new inputs is
 * set against repeated ones that have suffered the same. It passes as soon as a quarter of those are nearly
 * as slow as the fastest new one, which noise that favours neither kind denies it five times in a million. */
static bool check_reuse(Function *function, Stopwatch stopwatch, Error *error) {
    double fresh_s = INFINITY;
    double repeated_s[PAIRS];
    for (size_t pairs = 1; pairs <= PAIRS; pairs++) {
        double time_s = 0;
        if (!time_after_repetition(stopwatch, PYTHON_RENEW, &time_s, error)) {
            return false;
        }
        fresh_s = fmin(fresh_s, time_s);
        if (!is_much_longer(stopwatch, fresh_s, function->least_time_s)) {
            return true;
        }
        if (!time_after_repetition(stopwatch, PYTHON_FEIGN, &repeated_s[pairs - 1], error)) {
            return false;
        }
        size_t as_slow = 0;
        for (size_t i = 0; i < pairs; i++) {
            as_slow += !is_much_longer(stopwatch, fresh_s, repeated_s[i]);
        }
        if (4 * as_slow >= pairs) {
            return true;
        }
    }
    return conclude_reuse(function, stopwatch, fresh_s, error);
}

bool function_verify(Function *function, Stopwatch stopwatch, Error *error) {
    json_t *conditions = function->measurement->conditions;
    bool ok = !function->is_checked ||
              (function_step(function, PYTHON_VERIFY, error) && check_reuse(function, stopwatch, error));
    if (function->is_checked && function->measurement->job->baseline_has_failed) {
        json_put_text(conditions, "not_compared", "the baseline failed");
    }
    if (function->is_checked && !json_object_get(conditions, "not_compared")) {
        json_put_text(conditions, "compared_with", function->measurement->job->baseline_level);
    }
    return ok;
}
