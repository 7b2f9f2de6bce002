/* The checks behind the table of rules in findings.c. */
#pragma once

#include "reports/findings/evidence.h"
#include "reports/findings/findings.h"

/* Returns the figure that is its evidence, or NULL where the rule does not hold. `finding` comes filled
 * from the table; a check adds what was measured, and may fit the rest to the case. */
typedef const Figure *Check(const Evidence *evidence, Finding *finding);

/* method.c */
Check check_throttling, check_other_process;
