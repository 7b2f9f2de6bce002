#include "runner/cli/output.h"

static const Option option_all = {"--all", NULL, "Report every run in the database"};

static bool read_runs(const Arguments *arguments, Store *store, RunRecord **runs, size_t *count,
                      Error *error) {
    RunSummary *summaries = ARENA_NEW(arguments->arena, RunSummary, 1);
    *count = 1;
    bool all = arguments_value(arguments, &option_all, NULL);
    if (all && arguments->operand_count) {
        return FAIL(error, "give a run's number or --all, not both");
    }
    bool ok = all ? store_list_runs(store, arguments->arena, &summaries, count, error)
                  : output_parse_run(arguments->operand_count ? arguments->operands[0] : "latest",
                                     &summaries->id, error);
    *runs = ARENA_NEW(arguments->arena, RunRecord, *count);
    for (size_t i = 0; ok && i < *count; i++) {
        ok = store_read_run(store, summaries[i].id, arguments->arena, &(*runs)[i], error);
    }
    return ok;
}

static const ReportFormat *choose_format(const Arguments *arguments, Error *error) {
    const char **names = NULL;
    size_t count = 0;
    do {
        const char *name = report_formats[count].name;
        *ARENA_PUSH(arguments->arena, names, count) = name;
    } while (names[count - 1]);
    int choice = 0;
    return output_choose_format(arguments, names, &choice, error) ? &report_formats[choice] : NULL;
}

static int run(const Arguments *arguments) {
    Error error;
    RunRecord *runs = NULL;
    size_t count = 0;
    const ReportFormat *format = choose_format(arguments, &error);
    Store *store = format ? store_open(arguments_database(arguments), STORE_READ, &error) : NULL;
    bool ok = store && read_runs(arguments, store, &runs, &count, &error);
    store_close(store);
    FILE *output = ok ? output_open(arguments, &error) : NULL;
    if (!output) {
        return command_fail(EXIT_USAGE, &error);
    }
    format->write(runs, count, output);
    return output_close(arguments, output, &error) ? EXIT_DONE : command_fail(EXIT_FAILED, &error);
}

const Command command_report = {
    .name = "report",
    .operands = "[RUN]",
    .max_operands = 1,
    .summary = "Report a stored run, by default the latest. It needs no GPU",
    .options = (const Option *const[]){&option_db, &option_format, &option_output, &option_all, NULL},
    .examples = "  gpuexp report\n"
                "  gpuexp report 3 --db results.db --format json\n"
                "  gpuexp report --all --output everything.csv\n",
    .run = run,
};
