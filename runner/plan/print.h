/* Shows a plan's matrix. */
#pragma once

#include "runner/plan/plan.h"

#include <stdio.h>

void plan_print(const Plan *plan, FILE *output);
