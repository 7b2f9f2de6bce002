/* Arranges the comparison of two runs for people and for programs. */
#pragma once

#include "reports/compare/compare.h"
#include "reports/document/document.h"

/* `sources` say where runs A and B came from: the paths of their databases. */
void compare_report_compose(Document *document, const RunComparison *comparison,
                            const char *const sources[2]);

/* An object of "a", "b", "cells", "not_compared", "differences" and "causes": see docs/compare.md. */
json_t *compare_report_json(Arena *arena, const RunComparison *comparison, const char *const sources[2]);
