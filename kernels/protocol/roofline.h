/* The work that a repetition does, and the rate that the hardware allows for it. For every workload that
 * counts floating-point operations. */
#pragma once

#include "kernels/protocol/spec.h"

#define BYTES_MOVED "bytes_moved"
#define FLOP_RATE "flop_rate"

typedef struct {
    double flops;          /* 0 if the scenario does not say */
    double moved_bytes;    /* the same */
    Arithmetic arithmetic; /* ARITHMETIC_COUNT if it does not say */
} Work;

/* The lower of the card's peak for the arithmetic, and of what the memory's peak allows for the bytes. */
Limit limit_of_roofline(Arena *arena, const CellSettings *cell, const Hardware *hardware, Work work);

/* The metric. The arguments are its `.limit` and its `.applies`. */
#define FLOP_RATE_METRIC(...)                                                                                \
    {                                                                                                        \
        .name = FLOP_RATE, .unit = "FLOP/s", .better = BETTER_HIGHER, .traits = {.role = ROLE_FLOP_RATE},    \
        .help = "Floating-point operations over the time", __VA_ARGS__                                       \
    }

/* The rest is for a workload whose work the user states, with these fields and BYTES_MOVED. */

#define WORK_FIELDS                                                                                          \
    {.name = "flops",                                                                                        \
     .type = FIELD_TEXT,                                                                                     \
     .help = "Floating-point operations of one repetition; it makes flop_rate the main metric"},             \
    {                                                                                                        \
        .name = "arithmetic", .type = FIELD_TEXT, .is_one_name = true,                                       \
        .help = "Whose peak is the limit: fp64, fp32, tf32, fp16, bf16, fp64_no_tensor or fp16_accumulate"   \
    }

#define STATED_FLOP_RATE_METRIC FLOP_RATE_METRIC(.applies = work_has_flops, .limit = limit_of_stated_work)
#define STATED_BANDWIDTH_METRIC                                                                              \
    {                                                                                                        \
        .name = "bandwidth", .unit = "B/s", .better = BETTER_HIGHER, .traits = {.role = ROLE_BANDWIDTH},     \
        .applies = work_moves_bytes, .limit = limit_of_stated_bytes, .help = "bytes_moved over the time"     \
    }

/* On failure, `fault` has the field. */
bool work_read(const json_t *definition, const Settings *settings, Work *work, FieldPath *fault,
               Error *error);

/* The work of a cell that has passed its `check`. */
Work work_of(const CellSettings *cell);

/* Whether the fields' expressions use the variable. */
bool work_uses(const json_t *definition, const char *name);

bool work_has_flops(const CellSettings *cell);
Limit limit_of_stated_work(Arena *arena, const CellSettings *cell, const Hardware *hardware);
bool work_moves_bytes(const CellSettings *cell);
Limit limit_of_stated_bytes(Arena *arena, const CellSettings *cell, const Hardware *hardware);
