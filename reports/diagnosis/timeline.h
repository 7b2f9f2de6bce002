/* Draws what a traced program's threads and streams did. */
#pragma once

#include "reports/diagnosis/diagnosis.h"
#include "reports/document/document.h"

/* Adds the part of interest as a whole and, if it has a loop of many steps, a few of those from its middle.
 */
void timeline_add(Document *document, const Diagnosis *diagnosis);
