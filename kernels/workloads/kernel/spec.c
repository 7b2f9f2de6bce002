#include "base/json.h"
#include "base/text.h"
#include "kernels/protocol/common.h"
#include "kernels/workloads/kernel/code.h"
#include "kernels/workloads/kernel/launch.h"

static const Parameter parameters[] = {KERNEL_TIMER_PARAMETER("kernel"),
                                       CACHE_PARAMETER(.if_absent = "warm")};

static const Field fields[] = {
    {.name = "source",
     .type = FIELD_FILE,
     .is_reserved = true,
     .required = true,
     .rival = "library",
     .help = "A .cu file, relative to the scenario; variables reach it as upper-case macros"},
    {.name = "entry",
     .type = FIELD_TEXT,
     .is_reserved = true,
     .required = true,
     .is_one_name = true,
     .rival = "host_entry",
     .help = "The name of the __global__ function"},
    {.name = "host_entry",
     .type = FIELD_TEXT,
     .is_one_name = true,
     .rival = "entry",
     .help = "In place of entry: a host function, int f(void **arguments, cudaStream_t stream)"},
    {.name = "library",
     .type = FIELD_TEXT,
     .is_one_name = true,
     .rival = "source",
     .help = "In place of source: a shared library with the host_entry, relative to the scenario"},
    {.name = "options",
     .type = FIELD_WORDS,
     .help = "A list of options for NVRTC, or for nvcc with host_entry; {name} stands for a variable"},
    {.name = "link", .type = FIELD_WORDS, .help = "The libraries that a host_entry's source needs: [cublas]"},
    {.name = "arguments",
     .type = FIELD_TABLE,
     .file_key = "file",
     .is_reserved = true,
     .help = "In the function's order: a buffer is {type, count or size, role, fill}, and a scalar {type, "
             "value}"},
    {.name = "launch_grid",
     .type = FIELD_TEXT,
     .is_reserved = true,
     .required = true,
     .goes_with = "entry",
     .help = "Blocks in x, y and z: one to three expressions over the variables"},
    {.name = "launch_block",
     .type = FIELD_TEXT,
     .is_reserved = true,
     .required = true,
     .goes_with = "entry",
     .help = "Threads of a block in x, y and z"},
    {.name = "launch_shared",
     .type = FIELD_TEXT,
     .is_reserved = true,
     .help = "Bytes of dynamic shared memory for each block"},
    {.name = BYTES_MOVED,
     .type = FIELD_TEXT,
     .is_reserved = true,
     .help = "Bytes that one launch reads and writes; without flops, it makes bandwidth the main metric"},
    WORK_FIELDS,
    {.name = "compare",
     .type = FIELD_TEXT,
     .is_reserved = true,
     .help = "Whether results must equal the baseline's: true, false, or a tolerance for floats"},
};

/* The runner copies a text field into the settings if this function claims its name. Scripts find
 * `bytes_moved` among a cell's parameters, so it does. */
static bool uses(const json_t *definition, const char *name) {
    return text_equal(name, BYTES_MOVED) || launch_expressions_use(definition, name) ||
           code_uses(definition, name);
}

static bool check(const CellSettings *cell, Error *error) {
    Arena arena = {0};
    Launch launch;
    Code code;
    bool ok = launch_resolve(&arena, cell->definition, cell->list, 0, &launch, error) &&
              code_resolve(&arena, cell->definition, cell->list, &code, error);
    arena_clear(&arena);
    return ok;
}

static FieldPath fault(Arena *arena, const CellSettings *cell) {
    Launch launch;
    Error ignored;
    return launch_resolve(arena, cell->definition, cell->list, 0, &launch, &ignored) ? (FieldPath){0}
                                                                                     : launch.fault;
}

static json_t *variant(Arena *arena, const CellSettings *cell) {
    Code code;
    Error ignored;
    return code_resolve(arena, cell->definition, cell->list, &code, &ignored) ? code_to_json(&code) : NULL;
}

static RepeatObstacle repeat_obstacle(Arena *arena, const CellSettings *cell) {
    Launch launch;
    Error ignored;
    bool ok = launch_resolve(arena, cell->definition, cell->list, 0, &launch, &ignored);
    for (size_t i = 0; ok && i < launch.argument_count; i++) {
        const Argument *argument = &launch.arguments[i];
        if (argument->role && argument->role->is_renewed) {
            return (RepeatObstacle){
                .untimed_work = arena_printf(arena, "refilling '%s' before each repetition", argument->name)};
        }
    }
    return (RepeatObstacle){0};
}

static const Metric metrics[] = {
    STATED_FLOP_RATE_METRIC,
    STATED_BANDWIDTH_METRIC,
    {.name = "time",
     .unit = "s",
     .better = BETTER_LOWER,
     .traits = {.role = ROLE_TOTAL_TIME, .shown = SHOWN_NEVER},
     .help = "Of one launch"},
    EVENT_TIME_METRIC,
};

static Traits traits(const CellSettings *cell) {
    (void)cell;
    return (Traits){.resource = RESOURCE_COMPUTE};
}

const WorkloadSpec kernel_spec = {
    .name = "kernel",
    .help = "A kernel from your own CUDA source, compiled before the rounds",
    .devices = IMPLEMENTED_ON(ON_GPU),
    .wants_baseline = true,
    .times_kernels = true,
    .warmup = "auto",
    .how_to_use = "by its name in an expression, or in upper case in the source",
    .parameters = parameters,
    .parameter_count = COUNT_OF(parameters),
    .fields = fields,
    .field_count = COUNT_OF(fields),
    .metrics = metrics,
    .metric_count = COUNT_OF(metrics),
    .uses = uses,
    .traits = traits,
    .check = check,
    .fault = fault,
    .variant = variant,
    .repeat_obstacle = repeat_obstacle,
};
