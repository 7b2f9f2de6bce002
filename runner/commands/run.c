#include "base/clock.h"
#include "base/json.h"
#include "reports/report.h"
#include "runner/commands/request.h"
#include "runner/plan/record.h"
#include "runner/process/signals.h"
#include "runner/run/rounds.h"

#include <math.h>

static const Option option_allow_skips = {"--allow-skips", NULL,
                                          "Exit with 0, not 3, if cells were skipped for want of hardware"};
static const Option option_quiet = {"--quiet", NULL, "Show no progress"};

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

static int exit_code(const RunRecord *run, bool allow_skips) {
    bool seen[CELL_FAILED + 1] = {false};
    for (const ScenarioRecord *scenario = run->scenarios; scenario < run->scenarios + run->scenario_count;
         scenario++) {
        for (size_t i = 0; i < scenario->experiment_count; i++) {
            const ExperimentRecord *experiment = &scenario->experiments[i];
            for (size_t j = 0; j < experiment->comparison_count; j++) {
                for (size_t k = 0; k < experiment->comparisons[j].cell_count; k++) {
                    seen[experiment->comparisons[j].cells[k].status] = true;
                }
            }
        }
    }
    if (signals_caught()) {
        return EXIT_SIGNAL + signals_caught();
    }
    return seen[CELL_FAILED] ? EXIT_FAILED : seen[CELL_SKIPPED] && !allow_skips ? EXIT_SKIPPED : EXIT_DONE;
}

/* The report is made from the database, so `gpuexp report` repeats it to the letter. */
static int run_into(Store *store, const Request *request, const Arguments *arguments) {
    Error error;
    RunRecord run = describe_run(arguments->arena, request);
    if (!store_add_run(store, &run, &error)) {
        return command_fail(EXIT_USAGE, &error);
    }
    signals_catch();
    RunRecord stored;
    if (!measure(request, &run, store, arguments_value(arguments, &option_quiet, NULL), &error) ||
        !store_read_run(store, run.id, arguments->arena, &stored, &error)) {
        return command_fail(EXIT_FAILED, &error);
    }
    report_formats[0].write(&stored, 1, stdout);
    return exit_code(&stored, arguments_value(arguments, &option_allow_skips, NULL));
}

static int run(const Arguments *arguments) {
    Request request;
    int code = request_load(arguments, &request);
    if (code != EXIT_DONE) {
        return code;
    }
    Error error;
    Store *store = store_open(arguments_database(arguments), STORE_CREATE, &error);
    code = store ? run_into(store, &request, arguments) : command_fail(EXIT_USAGE, &error);
    store_close(store);
    return code;
}

const Command command_run = {
    .name = "run",
    .operands = "FILE...",
    .min_operands = 1,
    .max_operands = SIZE_MAX,
    .summary = "Run scenarios, store every sample, and print the report",
    .options = (const Option *const[]){&option_db, &option_set, &option_only, &option_rounds,
                                       &option_allow_skips, &option_quiet, NULL},
    .examples = "  gpuexp run pcie_numa                  a shipped scenario, by its name\n"
                "  gpuexp run my_scenario.yaml --rounds 20 --db results.db\n"
                "  gpuexp run pcie_numa --only memory --set size=256MiB --set device=1\n",
    .run = run,
};
