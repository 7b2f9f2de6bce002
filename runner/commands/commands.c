/* The list of commands, in the order of the help. */
#include "runner/commands/command.h"

extern const Command command_run;
extern const Command command_plan;
extern const Command command_report;
extern const Command command_runs;
extern const Command command_list;
extern const Command command_machine;

const Command *const commands[] = {
    &command_run, &command_plan, &command_report, &command_runs, &command_list, &command_machine, NULL,
};
