/* What the spec of `python` and its operations share. */
#pragma once

#include "kernels/protocol/spec.h"

/* These three keys are settings too, so that each can be the variable. */
#define PYTHON_FUNCTION "function"
#define PYTHON_INPUTS "inputs"
#define PYTHON_INTERPRETER "interpreter"

/* The NVTX range around each call of a traced cell. */
#define PYTHON_CALL_RANGE "timed call"

const char *python_interpreter(const Settings *settings);

/* Whether the name is a variable of the user's: a function of the source or an expression takes it. */
bool python_has_variable(const json_t *definition, const char *name);

/* Whether a `def` or `lambda` in the source has a parameter of that name, in any letter case. */
bool python_source_takes(const char *source, const char *name);
