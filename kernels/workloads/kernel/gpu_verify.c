#include "kernels/workloads/kernel/verify.h"

#include "base/clock.h"
#include "base/json.h"
#include "base/text.h"
#include "kernels/workloads/kernel/reference.h"

#define WAYS_TO_FILL                                                                                         \
    "Give the inputs `fill: normal` if they may have any sign, or else `fill: uniform` with `min` and `max`"

/* How one of the level's results fared on each kind of data. It counts as close on data that was not tried.
 */
typedef struct {
    ResultMatch matches[DATA_COUNT];
    const char *faults[DATA_COUNT]; /* unless the match is close */
} Verifier;

/* Finds the results that can be compared, and records why the others cannot. */
static void choose_results(Verification *check) {
    Arena *arena = check->measurement->arena;
    const Launch *own = &check->own->launch;
    const char *obstacles = NULL;
    for (const Argument *argument = own->arguments; argument < own->arguments + own->argument_count;
         argument++) {
        if (!argument->role || !argument->role->is_result) {
            continue;
        }
        const char *obstacle = compare_obstacle(arena, own, argument, &check->baseline.launch);
        if (obstacle) {
            obstacles = text_append(arena, obstacles, "; ", obstacle);
        } else {
            *ARENA_PUSH(arena, check->results, check->result_count) = argument;
        }
    }
    json_put_text(check->measurement->conditions, "not_compared",
                  obstacles || check->result_count ? obstacles : "no argument is a result");
}

/* Results come from one launch on fresh buffers, so the number of repetitions has no part in them. */
static bool run_own(const Verification *check, Draw draw, double limit_s, Error *error) {
    return instance_run(check->own, draw, limit_s, error) &&
           (draw.data != DATA_TIMED || draw.index > 0 ||
            instance_check_roles(check->own, check->measurement->gpu, error));
}

static bool try_on(Verification *check, Data data, Verifier *trials, Error *error) {
    Arena *arena = check->measurement->arena;
    double limit_s = reference_limit_s(data, check->own->launch_s);
    bool ok = reference_make(check, data, error);
    unsigned wanted = 0;
    for (size_t i = 0; i < check->result_count; i++) {
        unsigned draws = check->reference->expected[i][data].count;
        wanted = draws > wanted ? draws : wanted;
    }
    Distances *distances = ARENA_NEW(arena, Distances, check->result_count);
    double since_s = clock_monotonic_s();
    for (unsigned done = 0; ok && reference_draws_again(done, wanted, since_s); done++) {
        ok = run_own(check, (Draw){data, done}, limit_s, error);
        for (size_t i = 0; ok && i < check->result_count; i++) {
            ok = done >= check->reference->expected[i][data].count ||
                 reference_measure(check, i, data, instance_address(check->own, check->results[i]),
                                   &distances[i], error);
        }
    }
    for (size_t i = 0; ok && i < check->result_count; i++) {
        const Argument *result = check->results[i];
        CompareRule rule = compare_rule(&check->own->launch, result, data);
        Scale scale = check->reference->expected[i][data].scale;
        trials[i].matches[data] = match_judge(rule, scale, &distances[i]);
        if (trials[i].matches[data] == MATCH_CLOSE && match_is_dwarfed(scale, &distances[i])) {
            measurement_warn(check->measurement, "dwarfed",
                             arena_printf(arena, MATCH_DWARFED_TEXT, result->name), NULL);
        }
        if (trials[i].matches[data] != MATCH_CLOSE) {
            trials[i].faults[data] = match_describe(arena, rule, scale, &distances[i]);
        }
    }
    return ok;
}

/* A kernel that uses floats as indices or bounds may crash or hang here, and is still right for its inputs.
 */
static bool try_on_signed_data(Verification *check, Verifier *trials, Error *error) {
    if (try_on(check, DATA_SIGNED, trials, error)) {
        return true;
    }
    /* The error of a crash stays with the context. */
    if (!check->own->is_stuck && !check->baseline.is_stuck && cudaStreamQuery(NULL) == cudaSuccess) {
        return FAIL(error, "on signed inputs, which are tried unless `fill` says otherwise: %s",
                    error->message);
    }
    check->measurement->lost_gpu = true;
    measurement_warn(
        check->measurement, "signed_crash",
        "results were checked on positive inputs alone, because a kernel crashed or hung on signed "
        "ones. " WAYS_TO_FILL,
        error->message);
    return true;
}

static bool judge(const Verification *check, const Verifier *trials, Error *error) {
    for (const Verifier *trial = trials; trial < trials + check->result_count; trial++) {
        if (compare_fails(trial->matches)) {
            const char *signed_fault = trial->faults[DATA_SIGNED];
            return FAIL(error, "verification against '%s' failed: %s%s%s",
                        check->measurement->job->baseline_level, trial->faults[DATA_TIMED],
                        signed_fault ? "; and on signed inputs, " : "", signed_fault ? signed_fault : "");
        }
    }
    return true;
}

static bool would_fail_other_inputs(const Verification *check, size_t result, bool tried_signed) {
    const Expected *expected = check->reference->expected[result];
    return compare_fails(
        (ResultMatch[DATA_COUNT]){expected[DATA_TIMED].of_other_inputs,
                                  tried_signed ? expected[DATA_SIGNED].of_other_inputs : MATCH_CLOSE});
}

/* A result that is the same for all inputs, such as a count, does no harm beside one that tells. */
static void warn_if_blind(const Verification *check, bool tried_signed) {
    bool any_tells = false;
    for (size_t i = 0; i < check->result_count; i++) {
        any_tells = any_tells || would_fail_other_inputs(check, i, tried_signed);
    }
    for (size_t i = 0; i < check->result_count; i++) {
        bool moves = check->reference->expected[i][DATA_TIMED].scale.spread > 0;
        if (!would_fail_other_inputs(check, i, tried_signed) && (moves || !any_tells)) {
            measurement_warn(
                check->measurement, "blind",
                arena_printf(
                    check->measurement->arena,
                    "the check of '%s' is blind: the baseline's results for other inputs would pass too. "
                    "Choose a `fill` on which results vary more, or a smaller tolerance under `compare`",
                    check->results[i]->name),
                NULL);
        }
    }
}

static void warn_of_doubts(const Verification *check, const Verifier *trials, bool tried_signed) {
    Arena *arena = check->measurement->arena;
    for (size_t i = 0; i < check->result_count; i++) {
        const Verifier *trial = &trials[i];
        const char *name = check->results[i]->name;
        bool is_cleared = tried_signed && trial->matches[DATA_SIGNED] == MATCH_CLOSE &&
                          check->reference->expected[i][DATA_SIGNED].of_other_inputs >= MATCH_WRONG;
        if (trial->matches[DATA_SIGNED] >= MATCH_WRONG) {
            measurement_warn(
                check->measurement, "signed_mismatch",
                arena_printf(
                    arena,
                    "'%s' matches the baseline's on positive inputs, but not on signed ones. " WAYS_TO_FILL,
                    name),
                trial->faults[DATA_SIGNED]);
        } else if (trial->matches[DATA_SIGNED] == MATCH_DOUBTFUL ||
                   (trial->matches[DATA_TIMED] == MATCH_DOUBTFUL && !is_cleared)) {
            measurement_warn(
                check->measurement, "imprecise",
                arena_printf(arena,
                             "'%s' is within the tolerance, but hardly closer to the baseline's than "
                             "results for other inputs are. Choose a `fill` on which results vary more",
                             name),
                trial->faults[trial->faults[DATA_TIMED] ? DATA_TIMED : DATA_SIGNED]);
        }
    }
}

static bool compare_with_baseline(Verification *check, Error *error) {
    Measurement *measurement = check->measurement;
    Verifier *trials = ARENA_NEW(measurement->arena, Verifier, check->result_count);
    /* An input of only one of the two may hold anything, so signed data is no use unless both get some. */
    bool has_signed =
        compare_has_signed_data(&check->own->launch) && compare_has_signed_data(&check->baseline.launch);
    if (!reference_open(check, error) || !try_on(check, DATA_TIMED, trials, error) ||
        !judge(check, trials, error) ||
        (has_signed && !(try_on_signed_data(check, trials, error) && judge(check, trials, error)))) {
        return false;
    }
    warn_of_doubts(check, trials, has_signed && !measurement->lost_gpu);
    warn_if_blind(check, has_signed && !measurement->lost_gpu);
    json_put_text(measurement->conditions, "compared_with", measurement->job->baseline_level);
    return true;
}

bool verify_instance(Instance *own, Measurement *measurement, Error *error) {
    const Job *job = measurement->job;
    Verification check = {.measurement = measurement, .own = own};
    if (!own->launch.compares) {
        return true;
    }
    if (job->baseline_definition) {
        if (!launch_resolve(measurement->arena, job->baseline_definition, &job->baseline_settings, job->seed,
                            &check.baseline.launch, error)) {
            return false;
        }
        /* It makes no difference which of the two rounds its inputs. */
        own->launch.rounds_to = element_coarser(own->launch.rounds_to, check.baseline.launch.rounds_to);
        choose_results(&check);
    }
    if (check.result_count == 0) {
        return run_own(&check, (Draw){0}, (double)INFINITY, error);
    }
    bool ok = compare_with_baseline(&check, error);
    if (!measurement->lost_gpu) {
        reference_close(&check);
    }
    return ok;
}
