#include "runner/cli/command.h"

#define COMMAND(name) extern const Command command_##name;
#include "commands.def"
#undef COMMAND

const Command *const commands[] = {
#define COMMAND(name) &command_##name,
#include "commands.def"
#undef COMMAND
    NULL,
};
