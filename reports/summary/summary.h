/* A run in a few lines: whether the machine is as it should be, each experiment's answer, the verdicts on
 * published claims and checks, and what to do next. Every format gets the same words. */
#pragma once

#include "reports/diagnosis/diagnose.h"
#include "reports/document/document.h"

enum { SUMMARY_MOST_LINES = 15 }; /* of the text report, with the heading */

/* `run` is judged and answered. Returns, for each experiment, the position of the point that should link to
 * it, or 0. */
size_t *summary_add(Document *document, RunResult run, Diagnoses diagnoses, Findings findings);
