/* The report for a terminal or a log. */
#pragma once

#include "store/records.h"

#include <stdio.h>

void text_report_write(const RunRecord *runs, size_t run_count, FILE *output);
