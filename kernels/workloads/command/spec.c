#include "kernels/workloads/command/spec.h"

#include "kernels/protocol/common.h"
#include "kernels/protocol/template.h"

static const Field fields[] = {
    {.name = "command",
     .type = FIELD_ARGUMENTS,
     .is_reserved = true,
     .required = true,
     .help = "The program and its arguments, run without a shell; {name} stands for a parameter"},
    {.name = "metrics",
     .type = FIELD_METRICS,
     .is_reserved = true,
     .help =
         "Numbers to take from the output. Each has `match` (a pattern) or `json` (a JSON Pointer), and may "
         "have `unit`, `better` and `stream`"},
    {.name = "check",
     .type = FIELD_PATTERN,
     .is_reserved = true,
     .help = "A pattern that some line of standard output must match"},
    {.name = "setup",
     .type = FIELD_ARGUMENTS,
     .is_reserved = true,
     .may_build = true,
     .help = "An untimed command before a cell's repetitions in each round"},
    {.name = "prepare",
     .type = FIELD_ARGUMENTS,
     .is_reserved = true,
     .may_build = true,
     .help = "An untimed command before each repetition"},
    {.name = "cleanup",
     .type = FIELD_ARGUMENTS,
     .is_reserved = true,
     .help = "An untimed command after the repetitions, also after a failure"},
};

static const Parameter parameters[] = {
    {.name = "attach",
     BIND_FLAG(CommandSettings, attach),
     .if_absent = "false",
     .help = "Give the program gpuexp's standard input, and show its output on standard error"},
    {.name = "trace_range",
     BIND_TEXT(CommandSettings, trace_range),
     .help = "With trace, explain only the time within the NVTX ranges of this name"},
};

static const Metric metrics[] = {
    {.name = "time",
     .unit = "s",
     .better = BETTER_LOWER,
     .traits = {.role = ROLE_TOTAL_TIME, .shown = SHOWN_NEVER},
     .help = "Wall time from the program's start to its exit"},
    {.name = "cpu_time",
     .unit = "s",
     .better = BETTER_LOWER,
     .traits = {.shown = SHOWN_NEVER},
     .help = "User and system time, with the children that it waited for"},
    {.name = "peak_memory",
     .unit = "B",
     .better = BETTER_LOWER,
     .traits = {.shown = SHOWN_NEVER},
     .help = "The largest resident size of the program or one such child"},
};

/* NULL for a field that is absent or of another type. */
static const json_t *arguments_of(const json_t *definition, const Field *field) {
    return field->type == FIELD_ARGUMENTS ? json_object_get(definition, field->name) : NULL;
}

static bool uses(const json_t *definition, const char *name) {
    for (size_t field = 0; field < COUNT_OF(fields); field++) {
        const json_t *arguments = arguments_of(definition, &fields[field]);
        for (size_t i = 0; i < json_array_size(arguments); i++) {
            if (template_uses(json_string_value(json_array_get(arguments, i)), name)) {
                return true;
            }
        }
    }
    return false;
}

static bool check(const CellSettings *cell, Error *error) {
    Arena arena = {0};
    bool ok = true;
    for (size_t field = 0; ok && field < COUNT_OF(fields); field++) {
        const json_t *arguments = arguments_of(cell->definition, &fields[field]);
        for (size_t i = 0; ok && i < json_array_size(arguments); i++) {
            ok =
                template_expand(&arena, json_string_value(json_array_get(arguments, i)), cell->list, error) ||
                FAIL(error, "in `%s`: %s", fields[field].name, error->message);
        }
    }
    arena_clear(&arena);
    return ok;
}

static Traits traits(const CellSettings *cell) {
    return (Traits){.trace_range = command_settings(cell)->trace_range};
}

static WorkerNeeds needs(const CellSettings *cell) {
    bool may_share_files =
        json_object_get(cell->definition, "setup") || json_object_get(cell->definition, "cleanup");
    return (WorkerNeeds){.is_attached = command_settings(cell)->attach,
                         .turns = may_share_files ? GROUND_SHARED_STATE : GROUND_NEEDS_TRIAL};
}

const WorkloadSpec command_spec = {
    .name = "command",
    .help = "Any program, with metrics taken from its output",
    .devices = IMPLEMENTED_ON(ON_CPU) | ON_GPU, /* the program opens a GPU itself */
    .starts_programs = true,
    .is_traceable = true,
    .settings_bytes = SETTINGS_BYTES(CommandSettings),
    .parameters = parameters,
    .parameter_count = COUNT_OF(parameters),
    .fields = fields,
    .field_count = COUNT_OF(fields),
    .metrics = metrics,
    .metric_count = COUNT_OF(metrics),
    .traits = traits,
    .needs = needs,
    .uses = uses,
    .check = check,
};
