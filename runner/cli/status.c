#include "runner/cli/status.h"

#include "runner/process/signals.h"

const Option option_allow_skips = {"--allow-skips", NULL,
                                   "Exit with 0, not 3, if cells were skipped for want of hardware"};

static void note_statuses(const ScenarioRecord *scenario, bool *seen) {
    for (size_t i = 0; i < scenario->experiment_count; i++) {
        const ExperimentRecord *experiment = &scenario->experiments[i];
        for (size_t j = 0; j < experiment->comparison_count; j++) {
            for (size_t k = 0; k < experiment->comparisons[j].cell_count; k++) {
                seen[experiment->comparisons[j].cells[k].status] = true;
            }
        }
    }
}

int status_of_runs(const Arguments *arguments, const RunRecord *runs, size_t count) {
    bool seen[CELL_FAILED + 1] = {false};
    for (const RunRecord *run = runs; run < runs + count; run++) {
        for (size_t i = 0; i < run->scenario_count; i++) {
            note_statuses(&run->scenarios[i], seen);
        }
    }
    if (signals_caught()) {
        return EXIT_SIGNAL + signals_caught();
    }
    if (seen[CELL_FAILED] || seen[CELL_PENDING]) {
        return EXIT_FAILED;
    }
    return seen[CELL_SKIPPED] && !arguments_value(arguments, &option_allow_skips, NULL) ? EXIT_SKIPPED
                                                                                        : EXIT_DONE;
}
