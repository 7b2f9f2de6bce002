#include "store/records.h"

#include "base/json.h"
#include "base/median.h"
#include "base/text.h"

const char *const cell_status_names[] = {"pending", "ok", "skipped", "failed", NULL};
const char *const run_status_names[] = {"unfinished", "done", "interrupted", NULL};

double round_value(const json_t *method, const MetricRecord *metric, double *values, size_t count) {
    double middle = median(values, count);
    if (count == 0 || !text_equal(json_text_at(method, "summary"), "best")) {
        return middle;
    }
    return values[metric->higher_is_better ? count - 1 : 0];
}
