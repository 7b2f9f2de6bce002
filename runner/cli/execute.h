/* Runs a request into the database. */
#pragma once

#include "runner/cli/request.h"

extern const Option option_quiet;

/* Stores a run in the database of `--db`, and reads it back into `stored`. Returns EXIT_DONE if it got
 * that far, whatever became of the cells; otherwise it prints the error and returns the exit code. */
int request_execute(const Arguments *arguments, const Request *request, RunRecord *stored);
