/* The exit code that stored results call for. */
#pragma once

#include "runner/cli/command.h"
#include "store/records.h"

extern const Option option_allow_skips;

/* A signal that was caught goes before everything else. */
int status_of_runs(const Arguments *arguments, const RunRecord *runs, size_t count);
