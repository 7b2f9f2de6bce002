#include "kernels/workloads/gemm/spec.h"

#include "kernels/protocol/common.h"
#include "kernels/protocol/roofline.h"

enum {
    MAX_LENGTH = 1 << 20,
    LARGEST_FP16 = 65504,
    /* A product of at least this length each way fills any GPU, and whole tiles keep it on the fast kernels.
     */
    FULL_LENGTH = 4096,
    TILE_LENGTH = 128,
};

static const char *const arithmetics[] = {
    [ARITHMETIC_FP64] = "fp64", [ARITHMETIC_FP32] = "fp32", [ARITHMETIC_TF32] = "tf32",
    [ARITHMETIC_FP16] = "fp16", [ARITHMETIC_BF16] = "bf16", NULL};

static const NumberFormat formats[] = {[ARITHMETIC_FP64] = {8, 52},
                                       [ARITHMETIC_FP32] = {4, 23},
                                       [ARITHMETIC_TF32] = {4, 23},
                                       [ARITHMETIC_FP16] = {2, 10},
                                       [ARITHMETIC_BF16] = {2, 7}};

static const char *const fills[] = {[GEMM_FILL_NORMAL] = "normal",
                                    [GEMM_FILL_UNIFORM] = "uniform",
                                    [GEMM_FILL_ZEROS] = "zeros",
                                    [GEMM_FILL_ONES] = "ones",
                                    NULL};

static const Parameter parameters[] = {
    {.name = "m",
     BIND_COUNT(GemmSettings, m),
     .fallback = "auto",
     .choices = CHOICES("auto"),
     .minimum = 1,
     .maximum = MAX_LENGTH,
     .help = "Rows of A and of the result; auto is n"},
    {.name = "n",
     BIND_COUNT(GemmSettings, n),
     .fallback = "8192",
     .minimum = 1,
     .maximum = MAX_LENGTH,
     .help = "Columns of B and of the result"},
    {.name = "k",
     BIND_COUNT(GemmSettings, k),
     .fallback = "auto",
     .choices = CHOICES("auto"),
     .minimum = 1,
     .maximum = MAX_LENGTH,
     .help = "Columns of A and rows of B; auto is n"},
    {.name = "arithmetic",
     BIND_CHOICE(GemmSettings, arithmetic, arithmetics),
     .fallback = "fp16",
     .help = "The type of the matrices; tf32 stores fp32, and all but fp64 add in fp32"},
    {.name = "fill",
     BIND_CHOICE(GemmSettings, fill, fills),
     .fallback = "normal",
     .help = "What A and B hold, which decides the power and so the clock; uniform is from 0 to 1"},
    {.name = "products",
     BIND_COUNT(GemmSettings, products),
     .fallback = "auto",
     .choices = CHOICES("auto"),
     .minimum = 1,
     .maximum = 100000,
     .help = "How many follow each other in a repetition; auto keeps the GPU busy for 20 ms"},
    {.name = "devices",
     BIND_DEVICES(GemmSettings, devices),
     .choices = CHOICES("all"),
     .help = "GPUs that multiply at once, in place of device: a list such as \"0,2-3\", or all"},
    TIMER_PARAMETER,
};

static void resolve(CellSettings *cell) {
    GemmSettings *gemm = (GemmSettings *)cell;
    gemm->m = gemm->m == QUANTITY_AUTO ? gemm->n : gemm->m;
    gemm->k = gemm->k == QUANTITY_AUTO ? gemm->n : gemm->k;
    gemm->format = formats[gemm->arithmetic];
}

static bool check(const CellSettings *cell, Error *error) {
    const GemmSettings *gemm = gemm_settings(cell);
    if (gemm->devices && !text_equal(cell->device, "0")) {
        return FAIL(error, "`devices` names all GPUs of the cell; leave out `device`");
    }
    bool adds_up = gemm->fill == GEMM_FILL_UNIFORM || gemm->fill == GEMM_FILL_ONES;
    return gemm->arithmetic != ARITHMETIC_FP16 || !adds_up || gemm->k <= LARGEST_FP16 ||
           FAIL(error,
                "with `fill: %s`, the results could pass %d, the largest fp16; use a k of at most that, or "
                "bf16",
                fills[gemm->fill], LARGEST_FP16);
}

static bool is_full(size_t length) {
    return length >= FULL_LENGTH && length % TILE_LENGTH == 0;
}

/* A machine is judged on normal data, since what is known of healthy ones was measured on it. */
static Traits traits(const CellSettings *cell) {
    const GemmSettings *gemm = gemm_settings(cell);
    return (Traits){
        .resource = RESOURCE_COMPUTE,
        .best_case =
            is_full(gemm->m) && is_full(gemm->n) && is_full(gemm->k) && gemm->fill == GEMM_FILL_NORMAL,
        .sustained = true,
        .arithmetic = arithmetic_names[gemm->arithmetic],
    };
}

static Limit limit(Arena *arena, const CellSettings *cell, const Hardware *hardware) {
    const GemmSettings *gemm = gemm_settings(cell);
    Work work = {
        .flops = gemm_flops(gemm), .moved_bytes = (double)gemm_bytes(gemm), .arithmetic = gemm->arithmetic};
    if (hardware->gpu_count > 1) {
        return (Limit){.kind = "compute", .note = "the figure is the sum over several GPUs"};
    }
    return limit_of_roofline(arena, cell, hardware, work);
}

static const Metric metrics[] = {
    FLOP_RATE_METRIC(.limit = limit),
    {.name = "time",
     .unit = "s",
     .better = BETTER_LOWER,
     .traits = {.role = ROLE_TOTAL_TIME, .shown = SHOWN_NEVER},
     .help = "Of one product"},
};

const WorkloadSpec gemm_spec = {
    .name = "gemm",
    .help = "Matrix products by cuBLAS, at the rate that the GPU sustains",
    .devices = IMPLEMENTED_ON(ON_GPU),
    .warmup = "auto",
    .settings_bytes = SETTINGS_BYTES(GemmSettings),
    .parameters = parameters,
    .parameter_count = COUNT_OF(parameters),
    .metrics = metrics,
    .metric_count = COUNT_OF(metrics),
    .resolve = resolve,
    .traits = traits,
    .check = check,
};
