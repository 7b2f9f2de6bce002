#include "kernels/workloads/python/spec.h"

#include "base/json.h"
#include "base/text.h"
#include "kernels/protocol/common.h"
#include "kernels/protocol/element.h"
#include "kernels/protocol/roofline.h"

extern const WorkloadSpec python_spec;

static unsigned timer_of(const char *choice) {
    return (unsigned)text_index(choice, timer_names);
}

/* Events would need the function's streams, which are unknown. */
static const Parameter parameters[] = {
    {.name = "timer",
     BIND_CHOICE(CellSettings, timer, CHOICES("kernel", "wall")),
     .value_of = timer_of,
     .aspect = ASPECT_TIMER,
     .fallback = "kernel",
     .is_reserved = true,
     .only = ON_GPU,
     .help = "The time for which the GPU works, from CUPTI, or the host's clock, from the call to the end"},
    CACHE_PARAMETER(.if_absent = "warm"),
};

static const Field fields[] = {
    {.name = "source",
     .type = FIELD_FILE,
     .is_reserved = true,
     .required = true,
     .help = "A .py file, relative to the scenario"},
    {.name = PYTHON_FUNCTION,
     .type = FIELD_TEXT,
     .is_one_name = true,
     .help = "The name in the source of what is timed; it can be the variable"},
    {.name = PYTHON_INPUTS,
     .type = FIELD_TEXT,
     .is_one_name = true,
     .help = "A function that returns the arguments; it is called untimed, with the variables that it names"},
    {.name = PYTHON_INTERPRETER,
     .type = FIELD_TEXT,
     .is_one_name = true,
     .help = "A program in PATH, or a path from the scenario; python3 by default. It can be the variable"},
    {.name = BYTES_MOVED,
     .type = FIELD_TEXT,
     .is_reserved = true,
     .help = "Bytes that one call reads and writes; without flops, it makes bandwidth the main metric"},
    WORK_FIELDS,
    {.name = "compare",
     .type = FIELD_TEXT,
     .is_reserved = true,
     .help = "Whether results must equal the baseline's: true, false, or a tolerance for floats"},
};

const char *python_interpreter(const Settings *settings) {
    const Setting *interpreter = settings_find(settings, PYTHON_INTERPRETER);
    return interpreter ? interpreter->text : "python3";
}

/* A function's parameter that is named like one of the workload's, such as `cache`, is none of our concern.
 */
bool python_has_variable(const json_t *definition, const char *name) {
    const char *source = json_text_at(json_object_get(definition, "source"), "text");
    return !spec_parameter(&python_spec, name) && !spec_field(&python_spec, name) &&
           (work_uses(definition, name) || python_source_takes(source, name));
}

/* The runner copies a text field into the settings if this function claims its name. */
static bool uses(const json_t *definition, const char *name) {
    return text_index(name, CHOICES(PYTHON_FUNCTION, PYTHON_INPUTS, PYTHON_INTERPRETER, BYTES_MOVED)) >= 0 ||
           python_has_variable(definition, name);
}

static void resolve(CellSettings *cell) {
    cell->timer = cell->on_cpu ? TIMER_WALL : cell->timer;
}

static bool read_definition(const CellSettings *cell, FieldPath *fault, Error *error) {
    Work work;
    bool compares = false;
    double tolerance = 0;
    if (!work_read(cell->definition, cell->list, &work, fault, error)) {
        return false;
    }
    *fault = (FieldPath){{"compare"}};
    if (!element_read_comparison(json_text_at(cell->definition, "compare"), &compares, &tolerance, error)) {
        return false;
    }
    *fault = (FieldPath){0};
    return true;
}

static bool check(const CellSettings *cell, Error *error) {
    if (!settings_find(cell->list, PYTHON_FUNCTION)) {
        return FAIL(error, "the python workload needs a `function`; add `function: NAME` beside `source`, or "
                           "`vary: {function: [one, other]}`");
    }
    if (cell->trace && cell->trace_timed_runs) {
        return FAIL(error, "a function is traced in a call of its own; leave out `trace_timed_runs`");
    }
    return read_definition(cell, &(FieldPath){0}, error);
}

static FieldPath fault(Arena *arena, const CellSettings *cell) {
    (void)arena;
    FieldPath path = {0};
    Error ignored;
    read_definition(cell, &path, &ignored);
    return path;
}

static WorkerNeeds needs(const CellSettings *cell) {
    return (WorkerNeeds){.interpreter = python_interpreter(cell->list),
                         .script = "gpuexp-python.pyz",
                         .user_code = json_text_at(json_object_get(cell->definition, "source"), "path")};
}

static const Metric metrics[] = {
    STATED_FLOP_RATE_METRIC,
    STATED_BANDWIDTH_METRIC,
    {.name = "time",
     .unit = "s",
     .better = BETTER_LOWER,
     .traits = {.role = ROLE_TOTAL_TIME, .shown = SHOWN_NEVER},
     .help = "Of one call: for which the GPU works or, on the CPU and with `timer: wall`, until all is done"},
    {.name = "wall_time",
     .unit = "s",
     .better = BETTER_LOWER,
     .traits = {.role = ROLE_WALL_TIME, .shown = SHOWN_UNDER_CELL},
     .applies = cell_has_kernel_timer,
     .help = "With `timer: kernel`: from the call until the GPU is idle again"},
    {.name = "launch_time",
     .unit = "s",
     .better = BETTER_LOWER,
     .traits = {.role = ROLE_LAUNCH_TIME, .shown = SHOWN_NEVER},
     .applies = cell_is_on_gpu,
     .help = "From the call until the function returns"},
    {.name = "first_call",
     .unit = "s",
     .better = BETTER_LOWER,
     .traits = {.role = ROLE_FIRST_CALL, .shown = SHOWN_NEVER},
     .help = "The wall time of a round's first call, which compiles and tunes, and is no repetition"},
};

static Traits traits(const CellSettings *cell) {
    return (Traits){.resource = RESOURCE_COMPUTE, .trace_range = cell->trace ? PYTHON_CALL_RANGE : NULL};
}

const WorkloadSpec python_spec = {
    .name = "python",
    .help = "A function from your own Python source: PyTorch, Triton, CuPy, JAX, NumPy or plain",
    .devices = IMPLEMENTED_ON(ON_BOTH),
    .wants_baseline = true,
    .outlives_baseline = true,
    .times_kernels = true,
    .is_traceable = true,
    .warmup = "auto",
    .how_to_use = "as a parameter of a function in the source",
    .parameters = parameters,
    .parameter_count = COUNT_OF(parameters),
    .fields = fields,
    .field_count = COUNT_OF(fields),
    .metrics = metrics,
    .metric_count = COUNT_OF(metrics),
    .resolve = resolve,
    .traits = traits,
    .needs = needs,
    .uses = uses,
    .check = check,
    .fault = fault,
};
