#include "kernels/worker/workload.h"

#include <string.h>

void measurement_report(Measurement *measurement, const char *metric, double value) {
    for (size_t i = 0; i < measurement->job->metric_count; i++) {
        if (strcmp(metric, measurement->job->metrics[i]) == 0) {
            measurement->values[i] = value;
        }
    }
}

bool measurement_is_optional(const Measurement *measurement, size_t metric) {
    for (size_t i = 0;; i++) {
        const Metric *known = spec_metric_at(measurement->settings->spec, i);
        if (!known || strcmp(known->name, measurement->job->metrics[metric]) == 0) {
            return known && known->is_optional;
        }
    }
}

void measurement_warn(Measurement *measurement, const char *code, const char *message, const char *detail) {
    json_t *conditions = measurement->conditions;
    if (!json_object_get(conditions, "warnings")) {
        json_object_set_new(conditions, "warnings", json_array());
    }
    json_array_append_new(json_object_get(conditions, "warnings"),
                          json_pack("{ss ss ss*}", "code", code, "message", message, "detail", detail));
}
