#include "reports/findings/kinds.h"

#include "base/json.h"
#include "base/text.h"

#include <string.h>

static const double large_copy_bytes = 16e6;
static const double large_array_bytes = 64e6;

bool is_one_way(const Figure *figure) {
    return figure_runs(figure, "transfer") &&
           (figure_has(figure, "direction", "h2d") || figure_has(figure, "direction", "d2h"));
}

bool is_direct(const Figure *figure) {
    return figure_runs(figure, "transfer") && !figure_has(figure, "engine", "kernel") &&
           !figure_has(figure, "memory", "pageable") && !figure_has(figure, "memory", "managed") &&
           !figure_has(figure, "memory", "staged");
}

bool is_large(const Figure *figure) {
    return figure_number(figure, "size", 0) >= large_copy_bytes;
}

bool fills_link(const Figure *figure) {
    return is_one_way(figure) && is_direct(figure) && is_large(figure) && figure->locality != LOCALITY_REMOTE;
}

bool fills_link_inward(const Figure *figure) {
    return fills_link(figure) && figure_has(figure, "direction", "h2d");
}

bool fills_link_outward(const Figure *figure) {
    return fills_link(figure) && figure_has(figure, "direction", "d2h");
}

/* `auto` is tuned, whatever it stands for. The words and numbers here are the plain, widest access. */
static bool has_default_tuning(const Figure *figure) {
    static const struct {
        const char *parameter;
        const char *word;
        double number;
    } defaults[] = {{"elements", "", -1},      {"grid", "", -1},
                    {"threads", "", -1},       {"hint", "", -1},
                    {"engine", "", -1},        {"stores", "", -1},
                    {"indexing", "plain", -1}, {"destination", "registers", -1},
                    {"width", "", 16},         {"block", "", -1},
                    {"stride", "", 1},         {"offset", "", 0},
                    {"resident", "all", -1},   {"fronts", "", 1}};
    for (size_t i = 0; i < COUNT_OF(defaults); i++) {
        const char *name = defaults[i].parameter;
        if (json_object_get(figure->cell->params, name) && !figure_has(figure, name, "auto") &&
            !figure_has(figure, name, defaults[i].word) &&
            json_number_at(figure->cell->params, name) != defaults[i].number) {
            return false;
        }
    }
    return true;
}

bool fills_device_memory(const Figure *figure) {
    bool is_copy = figure_runs(figure, "transfer") && figure_has(figure, "direction", "d2d") &&
                   !figure_has(figure, "engine", "kernel");
    const MetricRecord *metric = figure_metric(figure, "bandwidth")->record;
    return figure->gpu && metric && !text_equal(metric->limit_kind, "cache") &&
           figure_number(figure, "size", 0) >= large_array_bytes &&
           (is_copy || (figure_runs(figure, "memory") && has_default_tuning(figure)));
}

bool fills_host_memory(const Figure *figure) {
    return !figure->gpu && figure_runs(figure, "memory") && has_default_tuning(figure) &&
           figure_number(figure, "size", 0) >= large_array_bytes;
}

bool is_on_laptop(const Figure *figure) {
    const char *name = json_text_at(figure->gpu, "name");
    return name && (strstr(name, "Laptop") || strstr(name, "Max-Q Design") || strstr(name, "GeForce MX"));
}

static bool launches_block(const RunRecord *run, const Figure *figure) {
    const json_t *own = json_object_get(figure->cell->params, "env.CUDA_LAUNCH_BLOCKING");
    const json_t *value =
        own ? own : json_object_get(json_object_get(run->machine, "environment"), "CUDA_LAUNCH_BLOCKING");
    return text_equal(json_string_value(value), "1") || json_integer_value(value) == 1;
}

static bool has_flag(const Figure *figure, const char *parameter) {
    return json_is_true(json_object_get(figure->cell->params, parameter));
}

const char *overlap_obstacle(const RunRecord *run, const Figure *figure) {
    double engines = json_number_at(figure->gpu, "copy_engines");
    double balance =
        figure_estimate(figure, "copy_time").value / figure_estimate(figure, "compute_time").value;
    const struct {
        bool holds;
        const char *clause;
    } obstacles[] = {
        {engines == 0, "the GPU has no copy engine"},
        {launches_block(run, figure), "CUDA_LAUNCH_BLOCKING makes every launch wait"},
        {figure_number(figure, "streams", 2) < 2, "one stream does its work in order"},
        {figure_has(figure, "memory", "pageable") || figure_has(figure, "memory", "managed"),
         "copies of memory that is not pinned hold up the host"},
        {has_flag(figure, "default_stream"), "the default stream waits for all others"},
        {figure_number(figure, "chunks", 4) < 4, "the chunks are too few to fill a pipeline"},
        {figure_number(figure, "size", 0) < 4e6,
         "the chunks are so small that launching them takes the time"},
        {engines == 1 && has_flag(figure, "download"), "uploads and downloads queue for one copy engine"},
        {balance < 0.1 || balance > 10,
         "one of copy and kernel is so much shorter that there is little to hide"},
        {text_equal(json_text_at(figure->gpu, "link_kind"), "integrated") ||
             at_least(figure_estimate(figure, "slowdown")) > 1.3,
         "copies and kernels compete for the same memory"},
    };
    for (size_t i = 0; i < COUNT_OF(obstacles); i++) {
        if (obstacles[i].holds) {
            return obstacles[i].clause;
        }
    }
    return NULL;
}
