#include "runner/cli/execute.h"

#include "base/clock.h"
#include "base/json.h"
#include "runner/plan/record.h"
#include "runner/process/signals.h"
#include "runner/run/rounds.h"

#include <math.h>

const Option option_quiet = {"--quiet", NULL, "Show no progress"};

static RunRecord describe_run(Arena *arena, const Request *request) {
    RunRecord run = {
        .host = json_text_at(request->machine.facts, "host"),
        .started_s = clock_unix_s(),
        .finished_s = (double)NAN,
        .machine = request->machine.facts,
        .scenarios = ARENA_NEW(arena, ScenarioRecord, request->plan_count),
        .scenario_count = request->plan_count,
    };
    for (size_t i = 0; i < request->plan_count; i++) {
        run.scenarios[i] = plan_to_record(arena, &request->plans[i], request->overrides);
    }
    return run;
}

static bool measure(const Request *request, RunRecord *run, Store *store, bool quiet, Error *error) {
    size_t total = 0;
    for (size_t i = 0; i < request->plan_count; i++) {
        total += rounds_planned(&request->plans[i]);
    }
    Progress progress = progress_start(stderr, quiet, total);
    bool ok = true;
    for (size_t i = 0; ok && i < request->plan_count; i++) {
        ok = rounds_run(&request->plans[i], &run->scenarios[i], store, &progress, error);
    }
    progress_end(&progress);
    run->status = signals_caught() ? RUN_INTERRUPTED : RUN_DONE;
    run->finished_s = clock_unix_s();
    store_queue_run_status(store, run);
    return ok && store_commit(store, error);
}

static int run_into(Store *store, const Arguments *arguments, const Request *request, RunRecord *stored) {
    Error error;
    RunRecord run = describe_run(arguments->arena, request);
    if (!store_add_run(store, &run, &error)) {
        return command_fail(EXIT_USAGE, &error);
    }
    signals_catch();
    bool ok = measure(request, &run, store, arguments_value(arguments, &option_quiet, NULL), &error) &&
              store_read_run(store, run.id, arguments->arena, stored, &error);
    return ok ? EXIT_DONE : command_fail(EXIT_FAILED, &error);
}

int request_execute(const Arguments *arguments, const Request *request, RunRecord *stored) {
    Error error;
    Store *store = store_open(arguments_database(arguments), STORE_CREATE, &error);
    int code = store ? run_into(store, arguments, request, stored) : command_fail(EXIT_USAGE, &error);
    store_close(store);
    return code;
}
