/* The keys that say how an experiment measures. */
#pragma once

#include "kernels/protocol/spec.h"
#include "runner/scenario/scope.h"

typedef enum { METHOD_COUNT, METHOD_SECONDS, METHOD_COUNT_OR_TIME, METHOD_SHARE, METHOD_CHOICE } MethodType;

typedef struct {
    const char *name;
    MethodType type;
    bool gives_way; /* older scenarios may have a variable of its name, which `--set` then means */
    const char *fallback;
    double minimum;
    double maximum; /* of a count */
    const char *const *choices;
    const char *automatic; /* if the key takes `auto`: the value from which that starts */
    const char *help;
} MethodKey;

/* The last entry has no name. */
extern const MethodKey method_keys[];

/* `taken` is as in Scope, and may be NULL. A key that has given way does not count. */
bool method_has_key(const TextList *taken, const char *name);

/* `level` is a named level's mapping, or NULL. `spec` may have defaults of its own, and may be NULL. */
bool method_read(const Scope *scope, const Node *level, const WorkloadSpec *spec, Method *method);
