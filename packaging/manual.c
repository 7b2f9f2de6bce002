/* Writes the man page: its template, with the version and the commands' own help filled in. */
#include "runner/cli/command.h"
#include "runner/version.h"

#include <string.h>

extern const char packaging_gpuexp_1_in[];

/* `\&` keeps a line that starts with a dot or a quote from being a request. */
static void print_text(const char *text) {
    for (const char *c = text; *c; c++) {
        fputs(c == text || c[-1] == '\n' ? "\\&" : "", stdout);
        fputs(*c == '-' ? "\\-" : *c == '\\' ? "\\e" : (char[]){*c, '\0'}, stdout);
    }
}

static void print_command(Arena *arena, const Command *command) {
    printf(".SS \"gpuexp %s %s\"\n", command->name, command->operands);
    print_text(arena_printf(arena, "%s.\n", command->summary));
    for (const Option *const *option = command->options; *option; option++) {
        fputs(".TP\n.B ", stdout);
        print_text(arena_printf(arena, "%s %s\n%s.\n", (*option)->name,
                                (*option)->value ? (*option)->value : "", (*option)->help));
    }
    fputs(".PP\n.EX\n", stdout);
    print_text(command->examples);
    fputs(".EE\n", stdout);
}

/* Prints up to the mark, and returns what follows it. */
static const char *print_until(const char *text, const char *mark) {
    const char *found = strstr(text, mark);
    fwrite(text, 1, (size_t)(found - text), stdout);
    return found + strlen(mark);
}

int main(void) {
    Arena arena = {0};
    const char *rest = print_until(packaging_gpuexp_1_in, "@VERSION@");
    fputs(gpuexp_version, stdout);
    rest = print_until(rest, "@COMMANDS@\n");
    for (const Command *const *command = commands; *command; command++) {
        print_command(&arena, *command);
    }
    fputs(rest, stdout);
    arena_clear(&arena);
    return fflush(stdout) != 0;
}
