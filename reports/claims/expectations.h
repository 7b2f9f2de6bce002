/* Holds a run to its scenarios' `require` and `expect`. docs/expectations.md states the rules. */
#pragma once

#include "reports/document/document.h"
#include "store/records.h"

typedef enum {
    CHECK_PASSED,
    CHECK_FAILED,
    CHECK_UNCHECKED, /* what it needs was not measured or is unknown; it is as unmet as a failed one */
    CHECK_LEFT_OUT,  /* `--set` took its cells out of the run on purpose; JUnit's "skipped" */
    CHECK_RESULT_COUNT
} CheckResult;

/* As reports spell them. */
extern const char *const check_result_names[CHECK_RESULT_COUNT];

/* One demand on one cell, or on the machine. Its text is not escaped. */
typedef struct {
    const char *scenario;
    const char *experiment; /* NULL for `require` */
    const char *name;       /* "memory=pinned: bandwidth at least 20.0 GB/s", "require gpus: 8" */
    CheckResult result;
    const char *message; /* what was found */
} Check;

typedef struct {
    Check *items;
    size_t count;
} Checks;

static inline bool check_is_unmet(const Check *check) {
    return check->result == CHECK_FAILED || check->result == CHECK_UNCHECKED;
}

/* For each scenario its requirements, then its expectations. */
Checks expectations_check(Arena *arena, const RunRecord *run);

/* "2 of 12 checks are not met.", or NULL if there is no such check. */
const char *expectations_failure(Arena *arena, const Checks *checks);

/* Adds a section with the outcome and a table of the checks, or nothing if the run has none. */
void expectations_compose(Document *document, const RunRecord *run);
