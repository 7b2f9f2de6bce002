/* Decides what a report says, and in which order. */
#pragma once

#include "model/records.h"
#include "reports/document/document.h"

typedef enum {
    LAYOUT_BRIEF, /* for a terminal, where the end stays in view: the conclusions come last */
    LAYOUT_FULL,  /* with the conclusions first, and folded conditions and scenario texts */
    LAYOUT_PAGE,  /* also with plots */
} ReportLayout;

void compose_report(Document *document, const RunRecord *runs, size_t run_count, ReportLayout layout);
