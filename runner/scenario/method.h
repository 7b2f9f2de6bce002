/* The keys that say how an experiment measures. */
#pragma once

#include "runner/scenario/scope.h"

typedef enum { METHOD_COUNT, METHOD_SECONDS, METHOD_SHARE, METHOD_CHOICE } MethodType;

typedef struct {
    const char *name;
    MethodType type;
    const char *fallback;
    double minimum;
    double maximum; /* of a count */
    const char *const *choices;
    const char *help;
} MethodKey;

/* The last entry has no name. */
extern const MethodKey method_keys[];

bool method_has_key(const char *name);
bool method_read(const Scope *scope, Method *method);

/* A new object: ExperimentRecord.method. */
json_t *method_to_json(const Method *method);
