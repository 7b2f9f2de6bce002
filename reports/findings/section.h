#pragma once

#include "reports/document/document.h"
#include "reports/findings/findings.h"

/* Adds the section "Findings", unless there are none. */
void findings_add_to(Document *document, Findings findings);
