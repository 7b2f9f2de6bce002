/* Reads stored runs and writes reports, as the options of a command ask. */
#pragma once

#include "reports/formats/report.h"
#include "runner/cli/command.h"
#include "store/store.h"

extern const Option option_output;

/* Sets `choice` to the position of the command's `--format` option in the NULL-terminated names. Without it,
 * it is the name that `--output` ends in, or the first. Fails where that ending promises another format,
 * unless that is one of gpuexp's text formats and `--format` overrules it. */
bool output_choose_format(const Arguments *arguments, const Option *option, const char *const *names,
                          int *choice, Error *error);

/* For a file of one format: fails if the ending of the path in `option` promises another. */
bool output_check_ending(const Arguments *arguments, const Option *option, const char *format, Error *error);

/* The file that `--output` names, or standard output. Returns NULL rather than write over a database. */
FILE *output_open(const Arguments *arguments, Error *error);

/* Returns false if anything that was written to the file got lost. Standard output is left to main. */
bool output_close(const Arguments *arguments, FILE *output, Error *error);

/* The same two for a file that another option names. */
FILE *output_open_option(const Arguments *arguments, const Option *option, Error *error);
bool output_close_option(const Arguments *arguments, const Option *option, FILE *output, Error *error);

/* "7" or "latest". */
bool output_parse_run(const char *text, int64_t *id, Error *error);
