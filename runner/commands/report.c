#include "base/text.h"
#include "base/text_set.h"
#include "reports/formats/chrome_trace.h"
#include "reports/formats/figure.h"
#include "reports/formats/findings_list.h"
#include "reports/sections/overview.h"
#include "runner/cli/output.h"
#include "runner/scenario/export.h"
#include "store/batch.h"

static const Option option_format = {
    "--format", "FORMAT",
    "text, json, csv, markdown, html or junit; by default what --output ends in, else text"};
static const Option option_all = {"--all", NULL, "Report every run in the database"};
static const Option option_scenario = {
    "--scenario", NULL, "Print the run's scenario instead, with its overrides and seed, ready to run"};
static const Option option_findings = {"--findings", NULL,
                                       "Print only the findings, as text, json, markdown or html"};
static const Option option_trace = {"--trace", "FILE",
                                    "Write the stored spans to this file instead, for Perfetto to open"};
static const Option option_figure = {
    "--figure", "EXPERIMENT",
    "Write the experiment's first plot instead, as SVG; EXPERIMENT:2 is its second"};

static bool read_all(Arena *arena, Store *store, RunRecord **runs, size_t *count, Error *error) {
    RunSummary *summaries = NULL;
    bool ok = store_list_runs(store, arena, &summaries, count, error);
    *runs = ARENA_NEW(arena, RunRecord, *count);
    for (size_t i = 0; ok && i < *count; i++) {
        ok = store_read_run(store, summaries[i].id, arena, &(*runs)[i], error);
    }
    return ok;
}

static bool read_runs(const Arguments *arguments, Store *store, RunRecord **runs, size_t *count,
                      Error *error) {
    Arena *arena = arguments->arena;
    bool all = arguments_value(arguments, &option_all, NULL);
    if (arguments->operand_count) {
        int64_t id = 0;
        *runs = ARENA_NEW(arena, RunRecord, 1);
        *count = 1;
        return (!all || FAIL(error, "give a run's number or --all, not both")) &&
               output_parse_run(arguments->operands[0], &id, error) &&
               store_read_run(store, id, arena, *runs, error);
    }
    bool ok = all ? read_all(arena, store, runs, count, error)
                  : store_read_batch(store, STORE_LATEST_RUN, arena, runs, count, error);
    const char *gaps = ok ? overview_gaps(arena, *runs, *count) : NULL;
    if (gaps) {
        fprintf(stderr, "gpuexp: warning: %s\n", text_printable(arena, gaps));
    }
    return ok;
}

static const ReportFormat *choose_format(const Arguments *arguments, Error *error) {
    const ReportFormat *formats =
        arguments_value(arguments, &option_findings, NULL) ? findings_formats : report_formats;
    const char **names = NULL;
    size_t count = 0;
    do {
        const char *name = formats[count].name;
        *ARENA_PUSH(arguments->arena, names, count) = name;
    } while (names[count - 1]);
    int choice = 0;
    return output_choose_format(arguments, &option_format, names, &choice, error) ? &formats[choice] : NULL;
}

/* A file holds one scenario, so those of a run of several are printed as a stream of YAML documents. */
static const char *export_scenarios(const Arguments *arguments, const RunRecord *runs, size_t count,
                                    Error *error) {
    if (arguments_value(arguments, &option_all, NULL) || arguments_value(arguments, &option_format, NULL)) {
        error_set(error, "--scenario prints the YAML of one run, and takes neither --all nor --format");
        return NULL;
    }
    TextSet texts = {0};
    const char *stream = NULL;
    for (const RunRecord *run = runs; run < runs + count; run++) {
        for (size_t s = 0; s < run->scenario_count; s++) {
            const char *text = scenario_export(arguments->arena, &run->scenarios[s], error);
            if (!text) {
                return NULL;
            }
            size_t known = texts.count;
            if (text_set_add(arguments->arena, &texts, text) == known) {
                stream = text_append(arguments->arena, stream, "---\n", text);
            }
        }
    }
    if (!stream) {
        error_set(error, "the run holds no scenario");
    }
    return stream;
}

static const char *export_figure(const Arguments *arguments, const RunRecord *runs, size_t count,
                                 Error *error) {
    FoundFigure found;
    if (!figure_find(arguments->arena, runs, count, arguments_value(arguments, &option_figure, ""), &found,
                     error)) {
        return NULL;
    }
    for (size_t i = 0; i < found.others.count; i++) {
        fprintf(stderr, "%s  %s\n", i ? "" : "gpuexp: the experiment's other plots, for --figure:\n",
                text_printable(arguments->arena, found.others.items[i]));
    }
    return arena_printf(arguments->arena, "%s\n", found.svg);
}

static const char *check_spans(const Arguments *arguments, const RunRecord *runs, size_t count,
                               Error *error) {
    (void)arguments;
    if (!chrome_trace_has_spans(runs, count)) {
        error_set(error,
                  "the run holds no spans; `gpuexp explain` and `trace: true` record those of a program");
        return NULL;
    }
    return "";
}

/* What an option asks for in place of the report. */
typedef struct {
    const Option *option;
    const Option *target; /* the option that names its file */
    ReportFormat format;  /* `write` may be NULL */
    /* Text that is written first, or NULL to refuse before the file is touched. */
    const char *(*prepare)(const Arguments *arguments, const RunRecord *runs, size_t count, Error *error);
} Product;

static const Product exports[] = {
    {&option_scenario, &option_output, {"yaml", .is_figures_only = true}, export_scenarios},
    {&option_figure, &option_output, {"svg", .write = NULL}, export_figure},
    {&option_trace, &option_trace, {"json", .write = chrome_trace_write}, check_spans},
};

static bool check_options(const Arguments *arguments, Error *error) {
    static const Option *const clashes[][2] = {
        {&option_findings, &option_scenario}, {&option_trace, &option_scenario},
        {&option_trace, &option_findings},    {&option_trace, &option_format},
        {&option_trace, &option_output},      {&option_figure, &option_scenario},
        {&option_figure, &option_findings},   {&option_figure, &option_trace},
        {&option_figure, &option_format}};
    for (size_t i = 0; i < COUNT_OF(clashes); i++) {
        if (arguments_value(arguments, clashes[i][0], NULL) &&
            arguments_value(arguments, clashes[i][1], NULL)) {
            return FAIL(error, "give %s or %s, not both", clashes[i][0]->name, clashes[i][1]->name);
        }
    }
    return true;
}

static bool choose_product(const Arguments *arguments, Product *product, Error *error) {
    for (size_t i = 0; i < COUNT_OF(exports); i++) {
        if (arguments_value(arguments, exports[i].option, NULL)) {
            *product = exports[i];
            return output_check_ending(arguments, product->target, product->format.name, error);
        }
    }
    const ReportFormat *format = choose_format(arguments, error);
    *product = (Product){.target = &option_output, .format = format ? *format : (ReportFormat){0}};
    return format != NULL;
}

static int run(const Arguments *arguments) {
    Error error;
    Product product;
    if (!check_options(arguments, &error) || !choose_product(arguments, &product, &error)) {
        return command_fail(EXIT_USAGE, &error);
    }
    RunRecord *runs = NULL;
    size_t count = 0;
    Store *store = store_open(arguments_database(arguments), STORE_READ, &error);
    bool ok = store && read_runs(arguments, store, &runs, &count, &error);
    for (size_t i = 0; ok && !product.format.is_figures_only && i < count; i++) {
        ok = store_read_traces(store, arguments->arena, &runs[i], &error);
    }
    store_close(store);
    const char *text = !ok ? NULL : product.prepare ? product.prepare(arguments, runs, count, &error) : "";
    FILE *output = text ? output_open_option(arguments, product.target, &error) : NULL;
    if (!output) {
        return command_fail(EXIT_USAGE, &error);
    }
    fputs(text, output);
    if (product.format.write) {
        product.format.write(runs, count, output);
    }
    return output_close_option(arguments, product.target, output, &error) ? EXIT_DONE
                                                                          : command_fail(EXIT_FAILED, &error);
}

const Command command_report = {
    .name = "report",
    .operands = "[RUN]",
    .max_operands = 1,
    .summary = "Report a stored run, by default the latest with its batch. It needs no GPU",
    .options =
        (const Option *const[]){&option_db, &option_format, &option_output, &option_all, &option_scenario,
                                &option_findings, &option_figure, &option_trace, NULL},
    .examples = "  gpuexp report\n"
                "  gpuexp report 3 --db results.db --format json\n"
                "  gpuexp report --all --output everything.csv\n"
                "  gpuexp report --output report.html\n"
                "  gpuexp report --figure size --output size.svg\n"
                "  gpuexp report 3 --scenario > again.yaml\n"
                "  gpuexp report --findings --format json\n"
                "  gpuexp report --trace trace.json\n",
    .run = run,
};
