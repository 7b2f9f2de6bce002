#include "kernels/worker/warmup.h"

#include "kernels/worker/steady.h"

/* The cap needs both. The first repetition does not count towards it, since it may compile. */
static const double cap_s = 3;
enum { CAP_COUNT = 12 };

static bool is_at_cap(const Job *job, Repetitions warmups, double spent_s) {
    return warmups.count >= MAX_REPETITIONS || spent_s >= job->steady_limit_s ||
           (warmups.count >= CAP_COUNT && spent_s - warmups.items[0].pace_s >= cap_s);
}

bool warmup_is_over(Measurement *measurement, Repetitions warmups, double spent_s) {
    const Job *job = measurement->job;
    bool is_warm = job_is_warm(job, warmups.count, spent_s);
    if (!is_warm || job->steady_limit_s == 0) {
        return is_warm;
    }
    bool at_cap = is_at_cap(job, warmups, spent_s);
    bool is_steady = (at_cap || steady_is_due(warmups.count)) && steady_holds(warmups);
    measurement->causes |= at_cap && !is_steady ? CAUSE_BIT(CAUSE_UNSTEADY) : 0;
    return is_steady || at_cap;
}
