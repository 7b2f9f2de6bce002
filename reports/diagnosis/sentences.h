/* Puts a diagnosis into words. */
#pragma once

#include "reports/diagnosis/savings.h"

/* For a table: "copies". */
const char *part_name(Part part, bool has_gaps);

/* Fills the answer of a diagnosis that has its causes and its blame, and the sentences on machine and
 * tracing. */
void sentences_add(Arena *arena, const Subject *subject, Diagnosis *diagnosis);

/* Fills the caveats, and the answer of a diagnosis whose program failed or gave no GPU any work. */
void sentences_add_caveats(Arena *arena, Diagnosis *diagnosis);
