#include "runner/cli/request.h"
#include "runner/cli/status.h"
#include "runner/plan/print.h"

static int run(const Arguments *arguments) {
    Request request;
    int code = request_load(arguments, &request);
    for (size_t i = 0; code == EXIT_DONE && i < request.plan_count; i++) {
        fputs(i ? "\n" : "", stdout);
        plan_print(&request.plans[i], stdout);
        status_print_requirements(&request.plans[i], stdout);
    }
    return code;
}

const Command command_plan = {
    .name = "plan",
    .operands = "FILE...",
    .min_operands = 1,
    .max_operands = SIZE_MAX,
    .summary = "Check scenarios, and show their cells and what this machine would skip",
    .options = (const Option *const[]){&option_set, &option_only, &option_rounds, NULL},
    .examples = "  gpuexp plan my_scenario.yaml\n"
                "  gpuexp plan pcie_numa --only size --set size=1MiB,64MiB\n",
    .run = run,
};
