#include "runner/scenario/schema.h"
#include "runner/cli/command.h"

static int run(const Arguments *arguments) {
    json_dumpf(scenario_schema(arguments->arena), stdout, JSON_INDENT(2));
    putchar('\n');
    return EXIT_DONE;
}

const Command command_schema = {
    .name = "schema",
    .operands = "",
    .summary = "Print the JSON Schema of scenarios, which gives editors completion",
    .options = (const Option *const[]){NULL},
    .examples = "  gpuexp schema > scenario.schema.json\n",
    .run = run,
};
