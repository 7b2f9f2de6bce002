#include "reports/diagnosis/savings.h"

#include "reports/diagnosis/fitting.h"
#include "reports/diagnosis/fixes.h"
#include "reports/diagnosis/names.h"
#include "reports/diagnosis/sums.h"
#include "reports/diagnosis/untraced.h"

#include <math.h>

/* A saving is a finding if it is this share of the time. In a short run, which is mostly CUDA's start, it may
 * instead be a large share of the time that the program spends on its work. */
static const double least_share = 0.05;
static const double least_share_of_work = 0.2;
static const double least_share_of_short_run = 0.02;

typedef struct {
    Arena arena; /* holds the schedule and the texts */
    const CauseRule *rule;
    FixAttempt trial;
    Schedule schedule;
    double end_s;
    double saving_s;
} Attempt;

typedef struct {
    Arena *arena;
    const Subject *subject;
    Attempt state; /* with the fixes that were taken */
    double least_s;
    double left_s; /* that is still there to be saved */
    Savings savings;
} Search;

/* Fills `attempt`, which must not move while its trial is in use. */
static void try_fix(const Search *search, const CauseRule *rule, Attempt *attempt) {
    const Subject *subject = search->subject;
    *attempt = (Attempt){.rule = rule};
    attempt->schedule = replay_copy(&attempt->arena, &search->state.schedule);
    attempt->trial =
        (FixAttempt){.arena = &attempt->arena,
                     .trace = subject->trace,
                     .focus = subject->focus,
                     .rates = &subject->rates,
                     .gpu = subject->gpu,
                     .device = subject->device,
                     .schedule = &attempt->schedule,
                     .place_s = ARENA_NEW(&attempt->arena, double, subject->trace->place_count + 1)};
    FixAttempt *trial = &attempt->trial;
    rule->fix(trial);
    if (trial->evidence) {
        attempt->end_s = replay_run(&attempt->schedule);
        double saved_s =
            fmin(search->state.end_s - attempt->end_s, trial->most_s > 0 ? trial->most_s : (double)INFINITY);
        double factor = subject->focus->is_whole ? sums_factor(subject->trace, trial->example) : 1;
        attempt->saving_s = fmin(search->left_s, (saved_s - trial->cost_s) * factor - trial->once_s);
    }
}

/* A cause moves up past smaller ones, unless it owes its saving to their fixes. */
static void take(Search *search, const Attempt *attempt, double alone_s) {
    Arena *arena = search->arena;
    const CauseRule *rule = attempt->rule;
    const FixAttempt *trial = &attempt->trial;
    ProgramCause cause = {
        .finding = {.rule = rule->rule,
                    .title = rule->title,
                    .severity = rule->is_machine ? SEVERITY_ALARM : SEVERITY_INFORMATION,
                    .measured = arena_text(arena, trial->evidence),
                    .next_step = trial->advice ? trial->advice : rule->advice,
                    .place = rule->is_machine ? NULL : names_place(arena, trial->trace, trial->example),
                    .saving_s = attempt->saving_s},
        .is_upper_bound = rule->is_upper_bound,
        .variable = trial->advice ? NULL : rule->variable,
        .level = rule->level};
    Savings *savings = &search->savings;
    size_t at = savings->count;
    *ARENA_PUSH(arena, savings->causes, savings->count) = cause;
    for (; at > 0 && 2 * alone_s > attempt->saving_s &&
           savings->causes[at - 1].finding.saving_s < attempt->saving_s;
         at--) {
        savings->causes[at] = savings->causes[at - 1];
    }
    savings->causes[at] = cause;
    search->left_s -= attempt->saving_s;
    arena_clear(&search->state.arena);
    search->state = *attempt;
}

/* Takes the fix of the least reach that saves enough, and among those the one that saves most. `alone_s`
 * holds what each rule saves as the only fix, and is NAN for those that were taken. */
static bool take_best(Search *search, double *alone_s) {
    bool is_first = search->savings.count == 0;
    Attempt best = {0};
    for (const CauseRule *rule = cause_rules; rule->fix; rule++) {
        if (isnan(alone_s[rule - cause_rules]) ||
            (!is_first && best.rule && best.rule->reach < rule->reach)) {
            continue;
        }
        Attempt attempt;
        try_fix(search, rule, &attempt);
        alone_s[rule - cause_rules] = is_first ? attempt.saving_s : alone_s[rule - cause_rules];
        bool is_better =
            attempt.saving_s >= search->least_s &&
            (!best.rule || (rule->reach == best.rule->reach && attempt.saving_s > best.saving_s));
        arena_clear(is_better ? &best.arena : &attempt.arena);
        best = is_better ? attempt : best;
    }
    if (best.rule) {
        take(search, &best, alone_s[best.rule - cause_rules]);
        alone_s[best.rule - cause_rules] = (double)NAN;
    }
    return best.rule != NULL;
}

Savings savings_of(Arena *arena, const Subject *subject) {
    Arena scratch = {0};
    const Account *account = subject->account;
    Search search = {.arena = arena, .subject = subject};
    search.state.schedule = schedule_of_trace(&scratch, subject->trace, subject->gpu);
    search.savings.tracing_s = untraced_apply(subject, &search.state.schedule);
    search.state.end_s = replay_run(&search.state.schedule);

    double time_s = account->total_s - search.savings.tracing_s;
    double work_s = time_s - account->parts_s[PART_CUDA_START] - account->parts_s[PART_HOST] +
                    account->times_s[PART_HOST][PHASE_LOOP];
    search.least_s =
        fmin(least_share * time_s, fmax(least_share_of_work * work_s, least_share_of_short_run * time_s));
    search.left_s = fmin(time_s, subject->untraced_s);
    size_t rule_count = 0;
    while (cause_rules[rule_count].fix) {
        rule_count++;
    }
    double *alone_s = ARENA_NEW(&scratch, double, rule_count + 1);
    while (search.least_s > 0 && take_best(&search, alone_s)) {
    }
    arena_clear(&search.state.arena);
    arena_clear(&scratch);
    return search.savings;
}
