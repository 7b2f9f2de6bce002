#include "reports/sections/overview.h"

#include "base/clock.h"
#include "base/text.h"
#include "base/text_set.h"
#include "base/units.h"
#include "reports/wording/wording.h"
#include "store/batch.h"

#include <inttypes.h>
#include <math.h>

static const char *const endings[] = {[RUN_UNFINISHED] = " (unfinished: still running, or killed)",
                                      [RUN_DONE] = "",
                                      [RUN_INTERRUPTED] = " (interrupted)"};

static const char *place_and_time(Arena *arena, const RunRecord *run) {
    return text_append(arena, run->host ? run->host : "an unknown host", ", ",
                       clock_format_date(arena, run->started_s));
}

const char *overview_title(Arena *arena, const RunRecord *run) {
    return arena_printf(arena, "Run %" PRId64 " on %s%s", run->id, place_and_time(arena, run),
                        endings[run->status]);
}

const char *overview_scenarios(Arena *arena, const RunRecord *runs, size_t run_count) {
    TextSet names = {0};
    for (size_t r = 0; r < run_count; r++) {
        for (size_t s = 0; s < runs[r].scenario_count; s++) {
            text_set_add(arena, &names, runs[r].scenarios[s].name);
        }
    }
    return names.count ? wording_list(arena, names.items, names.count) : "no scenario";
}

static void add_gpus(Arena *arena, const MachineFacts *machine, const ExperimentRecord *experiment,
                     TextSet *names) {
    for (size_t c = 0; c < experiment->comparison_count; c++) {
        for (size_t i = 0; i < experiment->comparisons[c].cell_count; i++) {
            const GpuFacts *gpu = facts_gpu(machine, experiment->comparisons[c].cells[i].gpu);
            if (gpu && gpu->name) {
                text_set_add(arena, names, gpu->name);
            }
        }
    }
}

const char *overview_gpus(Arena *arena, const RunRecord *runs, size_t run_count) {
    TextSet names = {0};
    for (const RunRecord *run = runs; run < runs + run_count; run++) {
        for (size_t s = 0; s < run->scenario_count; s++) {
            for (size_t e = 0; e < run->scenarios[s].experiment_count; e++) {
                add_gpus(arena, run->machine, &run->scenarios[s].experiments[e], &names);
            }
        }
    }
    return names.count ? wording_list(arena, names.items, names.count) : NULL;
}

const char *overview_subject(Arena *arena, const RunRecord *runs, size_t run_count) {
    const char *scenarios = overview_scenarios(arena, runs, run_count);
    const char *gpus = overview_gpus(arena, runs, run_count);
    return gpus ? text_append(arena, scenarios, " on ", gpus) : scenarios;
}

const char *overview_heading(Arena *arena, const RunRecord *run) {
    return arena_printf(arena, "Run %" PRId64 ": %s %s %s%s", run->id, overview_subject(arena, run, 1),
                        overview_gpus(arena, run, 1) ? "in" : "on", place_and_time(arena, run),
                        endings[run->status]);
}

FigureSubject overview_figure_subject(Arena *arena, const RunRecord *run, const ScenarioRecord *scenario,
                                      const ExperimentRecord *experiment) {
    TextSet gpus = {0};
    add_gpus(arena, run->machine, experiment, &gpus);
    const char *caption = text_equal(scenario->name, experiment->name)
                              ? scenario->name
                              : text_append(arena, scenario->name, "/", experiment->name);
    caption = gpus.count ? text_append(arena, caption, " on ", wording_list(arena, gpus.items, gpus.count))
                         : caption;
    caption = run->origin ? text_append(arena, caption, ", imported from ", overview_source(arena, run))
                          : text_append(arena, caption, ", ", clock_format_date(arena, run->started_s));
    return (FigureSubject){scenario->name, experiment->name, caption};
}

const char *overview_source(Arena *arena, const RunRecord *run) {
    if (!run->origin) {
        return NULL;
    }
    const char *tool = run->origin->tool ? run->origin->tool : "another tool";
    return run->origin->file ? text_append(arena, tool, " in ", run->origin->file) : tool;
}

const char *overview_batch(Arena *arena, const BatchRecord *batch) {
    if (!batch || !batch->id) {
        return NULL;
    }
    return batch->shard
               ? arena_printf(arena, "Shard %zu of %zu in batch %s", batch->shard, batch->shards, batch->id)
               : arena_printf(arena, "Part of batch %s", batch->id);
}

const char *overview_gaps(Arena *arena, const RunRecord *runs, size_t run_count) {
    TextSet ids = {0};
    for (size_t r = 0; r < run_count; r++) {
        const RunRecord *run = &runs[r];
        text_set_add(arena, &ids, run->batch ? run->batch->id : NULL);
    }
    const char *text = NULL;
    for (size_t i = 0; i < ids.count; i++) {
        const char *gaps = batch_gaps(arena, runs, run_count, ids.items[i]).cause;
        if (gaps) {
            text = text_append(arena, text, " ",
                               arena_printf(arena, "Batch %s is incomplete: %s.", ids.items[i], gaps));
        }
    }
    return text;
}

/* Adds a fact to a list, unless it is NULL. */
static const char *add_fact(Arena *arena, const char *list, const char *prefix, const char *fact) {
    return fact ? text_append(arena, list, ", ", arena_printf(arena, "%s%s", prefix, fact)) : list;
}

static const char *add_count(Arena *arena, const char *list, double count, const char *noun) {
    if (!(count >= 1)) {
        return list;
    }
    return text_append(arena, list, ", ",
                       arena_printf(arena, "%.0f %s%s", count, noun, count == 1 ? "" : "s"));
}

static const char *add_memory(Arena *arena, const char *list, double bytes) {
    return isnan(bytes) ? list : text_append(arena, list, ", ", units_format(arena, bytes, "B"));
}

static const char *describe_host(Arena *arena, const MachineFacts *machine) {
    const char *list = add_fact(arena, NULL, "", machine->cpu);
    list = add_count(arena, list, machine->cores, "core");
    list = add_count(arena, list, (double)machine->numa_node_count, "NUMA node");
    return add_memory(arena, list, machine->memory_bytes);
}

static const char *describe_gpu(Arena *arena, const GpuFacts *gpu) {
    const char *list = add_fact(arena, NULL, "", gpu->name);
    list = add_memory(arena, list, gpu->memory_bytes);
    list = add_fact(arena, list, "", gpu->link);
    return gpu->numa_node >= 0
               ? add_fact(arena, list, "NUMA node ", arena_printf(arena, "%.0f", gpu->numa_node))
               : list;
}

static const char *describe_software(Arena *arena, const MachineFacts *machine) {
    const char *list = add_fact(arena, NULL, "gpuexp ", machine->gpuexp);
    list = add_fact(arena, list, "", machine->os);
    list = add_fact(arena, list, "driver ", machine->driver);
    list = add_fact(arena, list, "CUDA driver ", machine->cuda_driver);
    return add_fact(arena, list, "CUDA runtime ", machine->cuda_runtime);
}

/* Returns the new end of the lines. */
static const char **add_line(Arena *arena, const char **end, const char *label, const char *facts) {
    if (facts) {
        *end++ = arena_printf(arena, "%s: %s", label, facts);
    }
    return end;
}

const char *const *overview_machine(Arena *arena, const MachineFacts *machine) {
    const char **lines = ARENA_NEW(arena, const char *, machine->gpu_count + 4);
    const char **end = add_line(arena, lines, "Host", describe_host(arena, machine));
    for (size_t i = 0; i < machine->gpu_count; i++) {
        const GpuFacts *gpu = &machine->gpus[i];
        const char *label = isnan(gpu->index) ? "GPU" : arena_printf(arena, "GPU %.0f", gpu->index);
        const char *facts = describe_gpu(arena, gpu);
        /* A run over many hosts gets one line for each host's equal GPUs. */
        while (gpu->host && i + 1 < machine->gpu_count && text_equal(machine->gpus[i + 1].host, gpu->host) &&
               machine->gpus[i + 1].index == machine->gpus[i].index + 1 &&
               text_equal(describe_gpu(arena, &machine->gpus[i + 1]), facts)) {
            label = arena_printf(arena, "GPUs %.0f to %.0f", gpu->index, machine->gpus[++i].index);
        }
        end = add_line(arena, end, gpu->host ? text_append(arena, label, " on ", gpu->host) : label, facts);
    }
    end = add_line(arena, end, "No GPU", machine->no_gpu);
    add_line(arena, end, "Software", describe_software(arena, machine));
    return lines;
}

static void count_cells(const ExperimentRecord *experiment, size_t *counts) {
    for (size_t c = 0; c < experiment->comparison_count; c++) {
        for (size_t i = 0; i < experiment->comparisons[c].cell_count; i++) {
            counts[experiment->comparisons[c].cells[i].status]++;
        }
    }
}

CellCounts overview_count_cells(const RunRecord *run) {
    CellCounts counts = {0};
    for (size_t s = 0; s < run->scenario_count; s++) {
        for (size_t e = 0; e < run->scenarios[s].experiment_count; e++) {
            count_cells(&run->scenarios[s].experiments[e], counts.of);
        }
    }
    return counts;
}

const char *overview_counts(Arena *arena, const RunRecord *run) {
    const CellCounts cells = overview_count_cells(run);
    const size_t *counts = cells.of;
    size_t total = counts[CELL_OK] + counts[CELL_SKIPPED] + counts[CELL_FAILED] + counts[CELL_PENDING];
    return arena_printf(arena, "%zu cell%s: %zu ok, %zu skipped, %zu failed, %zu pending", total,
                        text_plural(total), counts[CELL_OK], counts[CELL_SKIPPED], counts[CELL_FAILED],
                        counts[CELL_PENDING]);
}
