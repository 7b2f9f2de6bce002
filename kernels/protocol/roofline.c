#include "kernels/protocol/roofline.h"

#include "base/json.h"
#include "base/units.h"
#include "kernels/protocol/common.h"
#include "kernels/protocol/expression.h"

#include <math.h>

/* A card can have two peaks for one type. The note names the one that is meant, and the other. */
static const struct {
    Arithmetic other;
    const char *manner;
} twins[ARITHMETIC_COUNT] = {
    [ARITHMETIC_FP64] = {ARITHMETIC_FP64_NO_TENSOR, "on tensor cores"},
    [ARITHMETIC_FP16] = {ARITHMETIC_FP16_ACCUMULATE, "with sums in fp32"},
};

static const char *name_peak(Arena *arena, const Card *card, Arithmetic arithmetic) {
    const char *name =
        arena_printf(arena, "the dense %s peak at the boost clock", arithmetic_names[arithmetic]);
    Arithmetic other = twins[arithmetic].other;
    if (!twins[arithmetic].manner || !(fabs(card->peaks[other] / card->peaks[arithmetic] - 1) > 0.1)) {
        return name;
    }
    return arena_printf(arena, "%s, %s (`arithmetic: %s` has %s)", name, twins[arithmetic].manner,
                        arithmetic_names[other], units_format(arena, card->peaks[other], FLOP_RATE_UNIT));
}

/* NULL if the peak is known. */
static const char *why_no_peak(Arena *arena, const GpuFacts *gpu, Arithmetic arithmetic) {
    if (!gpu) {
        return "the peak of the CPU is unknown";
    }
    if (arithmetic == ARITHMETIC_COUNT) {
        return "`arithmetic` does not say which peak applies; add it, as in `arithmetic: fp32`";
    }
    const char *note = arena_printf(arena, "the GPU's %s peak is unknown", arithmetic_names[arithmetic]);
    if (!gpu->card) {
        return gpu->no_card ? text_append(arena, note, ": ", gpu->no_card) : note;
    }
    return gpu->card->peaks[arithmetic] > 0
               ? NULL
               : arena_printf(arena, "%s: the catalogue has none for %s", note, gpu->card->name);
}

/* Lowers the limit of compute to the memory's roof where that holds, and says which is the bound. */
static Limit apply_memory(Arena *arena, const CellSettings *cell, Limit compute, Limit memory) {
    Limit limit = compute;
    double roof = limit.roofline.intensity * limit.roofline.memory_peak;
    const char *intensity =
        arena_printf(arena, "%s FLOP a byte", units_format_number(arena, limit.roofline.intensity));
    if (roof >= compute.value) {
        limit.roofline.bound = BOUND_COMPUTE;
        limit.note = arena_printf(arena, "bound by compute at %s: %s", intensity, compute.note);
    } else if (memory.cached == CACHED_ALL && cell->cache == CACHE_WARM) {
        limit.roofline.bound = BOUND_COMPUTE;
        limit.note = arena_printf(arena, "%s. Memory is no bound, since %s", compute.note, memory.note);
    } else if (memory.value > 0) {
        limit = (Limit){.value = roof, .kind = memory.kind, .roofline = compute.roofline};
        limit.roofline.bound = BOUND_MEMORY;
        limit.note = arena_printf(arena, "bound by memory: %s times its peak of %s", intensity,
                                  units_format(arena, memory.value, "B/s"));
    } else {
        limit = (Limit){.kind = memory.kind, .roofline = compute.roofline};
        limit.note = arena_printf(arena, "memory %s the bound at %s, but %s",
                                  roof > 0 ? "would be" : "may be", intensity, memory.note);
    }
    return limit;
}

Limit limit_of_roofline(Arena *arena, const CellSettings *cell, const Hardware *hardware, Work work) {
    const GpuFacts *gpu = hardware->gpu;
    Limit limit = {.kind = "compute", .note = why_no_peak(arena, gpu, work.arithmetic)};
    if (limit.note) {
        return limit;
    }
    limit.value = limit.roofline.compute_peak = gpu->card->peaks[work.arithmetic];
    limit.note = name_peak(arena, gpu->card, work.arithmetic);
    if (work.moved_bytes == 0) {
        limit.note =
            text_append(arena, limit.note, ". ", "`bytes_moved` would tell whether memory is the bound");
        return limit;
    }
    limit.roofline.intensity = work.flops / work.moved_bytes;
    limit.roofline.memory_peak = fmax(gpu->memory_peak, 0);
    return apply_memory(arena, cell, limit, limit_of_memory(arena, hardware, work.moved_bytes));
}

static bool read_count(const json_t *definition, const char *key, const Settings *settings, Numbers numbers,
                       double *value, Error *error) {
    const char *text = json_text_at(definition, key);
    double most = numbers == NUMBERS_WHOLE ? (double)UNITS_MAX_INTEGER : 1e21;
    bool ok = !text || (expression_evaluate(text, settings, numbers, value, 1, error) &&
                        ((*value >= 1 && *value <= most) ||
                         FAIL(error, "it comes to %.16g, and must be from 1 to %.16g", *value, most)));
    return ok || FAIL(error, "in `%s: %.80s`: %s", key, text, error->message);
}

static bool read_arithmetic(const char *word, Work *work, Error *error) {
    int index = word ? text_index(word, arithmetic_names) : ARITHMETIC_COUNT;
    if (index < 0) {
        Arena scratch = {0};
        error_set(error, "unknown arithmetic '%.80s'; the choices are %s", word,
                  text_join(&scratch, arithmetic_names, ", "));
        arena_clear(&scratch);
        return false;
    }
    work->arithmetic = (Arithmetic)index;
    return !word || work->flops > 0 ||
           FAIL(error, "`arithmetic` chooses the peak for `flops`; add that, as in `flops: 2 * n`");
}

bool work_read(const json_t *definition, const Settings *settings, Work *work, FieldPath *fault,
               Error *error) {
    *work = (Work){.arithmetic = ARITHMETIC_COUNT};
    const char *field = NULL;
    if (!read_count(definition, BYTES_MOVED, settings, NUMBERS_WHOLE, &work->moved_bytes, error)) {
        field = BYTES_MOVED;
    } else if (!read_count(definition, "flops", settings, NUMBERS_REAL, &work->flops, error)) {
        field = "flops";
    } else if (!read_arithmetic(json_text_at(definition, "arithmetic"), work, error)) {
        field = "arithmetic";
    }
    *fault = (FieldPath){{field}};
    return !field;
}

Work work_of(const CellSettings *cell) {
    Work work;
    Error ignored;
    work_read(cell->definition, cell->list, &work, &(FieldPath){0}, &ignored);
    return work;
}

bool work_uses(const json_t *definition, const char *name) {
    return expression_uses(json_text_at(definition, "flops"), name) ||
           expression_uses(json_text_at(definition, BYTES_MOVED), name);
}

bool work_has_flops(const CellSettings *cell) {
    return json_text_at(cell->definition, "flops") != NULL;
}

Limit limit_of_stated_work(Arena *arena, const CellSettings *cell, const Hardware *hardware) {
    return limit_of_roofline(arena, cell, hardware, work_of(cell));
}

bool work_moves_bytes(const CellSettings *cell) {
    return settings_find(cell->list, BYTES_MOVED) != NULL;
}

Limit limit_of_stated_bytes(Arena *arena, const CellSettings *cell, const Hardware *hardware) {
    return limit_of_memory(arena, hardware, work_of(cell).moved_bytes);
}
