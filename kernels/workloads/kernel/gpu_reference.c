#include "kernels/workloads/kernel/reference.h"

#include "base/clock.h"
#include "base/json.h"
#include "kernels/cuda/distance.h"

#include <stdlib.h>

/* A slow kernel gets fewer draws, so that checking does not outlast measuring. */
static const double drawing_s = 0.5;

bool reference_draws_again(unsigned done, unsigned wanted, double since_s) {
    return done == 0 || (done < wanted && clock_monotonic_s() - since_s < drawing_s);
}

/* A negative number that becomes a loop's unsigned bound keeps a kernel busy for minutes. */
double reference_limit_s(Data data, double launch_s) {
    return data == DATA_SIGNED ? 1 + 20 * launch_s : (double)INFINITY;
}

static void release(void *kept) {
    Reference *reference = kept;
    for (size_t i = 0; i < reference->result_count; i++) {
        for (Data data = 0; data < DATA_COUNT; data++) {
            buffer_destroy(&reference->expected[i][data].draws);
        }
    }
    free(reference->key);
    free(reference);
}

/* All that a reference follows from. */
static char *key_of(const Verification *check) {
    const Job *job = check->measurement->job;
    json_t *key = json_pack("[O I]", job->baseline_definition, (json_int_t)job->seed);
    for (size_t i = 0; i < job->baseline_settings.count; i++) {
        const Setting *setting = &job->baseline_settings.items[i];
        json_array_append_new(key, json_pack("[s s?]", setting->name, setting->text));
    }
    for (size_t i = 0; i < check->result_count; i++) {
        CompareRule rule = compare_rule(&check->own->launch, check->results[i], DATA_TIMED);
        json_array_append_new(key, json_pack("[s f f b i]", check->results[i]->name, rule.tolerance,
                                             rule.mean_error, rule.is_strict, (int)rule.draws));
    }
    char *text = json_dumps(key, JSON_COMPACT);
    json_decref(key);
    return text;
}

static const void *draw_at(const Expected *expected, const Argument *result, unsigned index) {
    return (const char *)expected->draws.kernel_address + index * result->bytes;
}

static bool find_checksum(const Expected *expected, const Argument *result, Tally *checksum, Error *error) {
    Contents contents = result->contents;
    contents.count *= expected->count;
    Distance distance;
    const void *draws = draw_at(expected, result, 0);
    bool ok = CUDA(launch_distance(draws, draws, contents, (Allowance){0}, &distance), error);
    *checksum = ok ? distance.checksum : 0;
    return ok;
}

/* An earlier cell's kernel may have written outside its buffers, and that must not fail this one. */
static bool forget_damaged(Verification *check, Error *error) {
    Reference *reference = check->reference;
    for (Data data = 0; data < DATA_COUNT; data++) {
        for (size_t i = 0; reference->is_made[data] && i < check->result_count; i++) {
            Tally checksum = 0;
            if (!find_checksum(&reference->expected[i][data], check->results[i], &checksum, error)) {
                return false;
            }
            reference->is_made[data] = checksum == reference->expected[i][data].checksum;
        }
    }
    return true;
}

bool reference_open(Verification *check, Error *error) {
    Gpu *gpu = check->measurement->gpu;
    char *key = key_of(check);
    Reference *kept = gpu->kept.release == release ? gpu->kept.data : NULL;
    if (key && kept && strcmp(kept->key, key) == 0) {
        free(key);
        gpu->kept = (Kept){0};
        check->reference = kept;
        return forget_damaged(check, error);
    }
    gpu_release_kept(gpu);
    Reference *reference =
        key ? calloc(1, sizeof *reference + check->result_count * sizeof *reference->expected) : NULL;
    if (!reference) {
        free(key);
        return FAIL(error, "out of memory");
    }
    reference->key = key;
    reference->result_count = check->result_count;
    check->reference = reference;
    return true;
}

void reference_close(Verification *check) {
    instance_close(&check->baseline);
    Reference *reference = check->reference;
    if (!reference) {
        return;
    }
    size_t bytes = 0;
    bool is_on_device = true;
    for (size_t i = 0; i < reference->result_count; i++) {
        for (Data data = 0; data < DATA_COUNT; data++) {
            const Buffer *draws = &reference->expected[i][data].draws;
            bytes += draws->bytes;
            is_on_device = is_on_device && (!draws->bytes || draws->kind == MEMORY_DEVICE);
        }
    }
    Gpu *gpu = check->measurement->gpu;
    if (is_on_device && bytes <= gpu->most_kept_bytes) {
        gpu->kept = (Kept){reference, release};
    } else {
        release(reference);
    }
}

/* Opens one of the two instances unless it is open, and closes the other only if they do not fit together. */
static bool bring_in(Verification *check, Instance *wanted, Error *error) {
    Measurement *measurement = check->measurement;
    bool is_own = wanted == check->own;
    if (wanted->buffers) {
        return true;
    }
    if (!gpu_make_room(measurement->gpu, instance_bytes(wanted), error)) {
        instance_close(is_own ? &check->baseline : check->own);
    }
    return instance_open(wanted, measurement,
                         is_own ? &measurement->job->settings : &measurement->job->baseline_settings, error);
}

/* It leaves as much free as it takes, for what kernels and libraries allocate themselves. The GPU reads
 * page-locked memory directly, so nothing else needs to know where the results are. */
static bool allocate_draws(const Verification *check, Buffer *draws, size_t bytes, Error *error) {
    Measurement *measurement = check->measurement;
    size_t absent_bytes = check->own->buffers ? 0 : instance_bytes(check->own);
    buffer_destroy(draws);
    bool fits = gpu_make_room(measurement->gpu, 2 * bytes + absent_bytes, error);
    return (fits || buffers_check_room(measurement, MEMORY_PINNED, bytes, 0, error)) &&
           buffer_create(draws, measurement, fits ? MEMORY_DEVICE : MEMORY_PINNED, bytes, (Pattern){0},
                         error);
}

static const void *baseline_result(const Verification *check, const Argument *result) {
    const Instance *baseline = &check->baseline;
    return instance_address(baseline, compare_find_buffer(&baseline->launch, result->name));
}

static bool run_baseline(Verification *check, Draw draw, Error *error) {
    Reference *reference = check->reference;
    bool ok = instance_run(&check->baseline, draw, reference_limit_s(draw.data, reference->launch_s), error);
    reference->launch_s = draw.data == DATA_TIMED ? check->baseline.launch_s : reference->launch_s;
    return ok;
}

static bool keep_draws(Verification *check, Data data, Error *error) {
    unsigned wanted = 0;
    for (size_t i = 0; i < check->result_count; i++) {
        Expected *expected = &check->reference->expected[i][data];
        unsigned draws = compare_rule(&check->own->launch, check->results[i], data).draws;
        wanted = draws > wanted ? draws : wanted;
        expected->count = 0;
        if (!allocate_draws(check, &expected->draws, draws * check->results[i]->bytes, error)) {
            return false;
        }
    }
    double since_s = clock_monotonic_s();
    for (unsigned done = 0; reference_draws_again(done, wanted, since_s); done++) {
        bool ok = run_baseline(check, (Draw){data, done}, error);
        for (size_t i = 0; ok && i < check->result_count; i++) {
            Expected *expected = &check->reference->expected[i][data];
            size_t bytes = check->results[i]->bytes;
            ok = done * bytes >= expected->draws.bytes ||
                 CUDA(cudaMemcpy((char *)expected->draws.address + expected->count++ * bytes,
                                 baseline_result(check, check->results[i]), bytes, cudaMemcpyDefault),
                      error);
        }
        if (!ok) {
            return false;
        }
    }
    return true;
}

/* Measures the first `distances->elements` elements against the next draw. */
static bool measure_next(const Expected *expected, const Argument *result, CompareRule rule,
                         const void *actual, Distances *distances, Error *error) {
    Contents contents = result->contents;
    contents.count = distances->elements;
    unsigned index = distances->count++;
    return CUDA(launch_distance(actual, draw_at(expected, result, index), contents,
                                match_allowance(rule, expected->scale), &distances->draws[index]),
                error);
}

bool reference_measure(const Verification *check, size_t result, Data data, const void *actual,
                       Distances *distances, Error *error) {
    const Argument *argument = check->results[result];
    distances->elements = argument->contents.count;
    return measure_next(&check->reference->expected[result][data], argument,
                        compare_rule(&check->own->launch, argument, data), actual, distances, error);
}

static bool measure_all(const Expected *expected, const Argument *result, CompareRule rule,
                        const void *actual, size_t elements, Distances *distances, Error *error) {
    *distances = (Distances){.elements = elements};
    bool ok = true;
    while (ok && distances->count < expected->count) {
        ok = measure_next(expected, result, rule, actual, distances, error);
    }
    return ok;
}

/* Finds the scale of a result, and tries the check on the baseline's present one, which is for other inputs.
 * Where all inputs are zeros or files, there are no others, and the result's second half stands in. */
static bool calibrate(const Verification *check, size_t index, Data data, Error *error) {
    const Launch *baseline = &check->baseline.launch;
    const Argument *result = check->results[index];
    Expected *expected = &check->reference->expected[index][data];
    CompareRule rule = compare_rule(&check->own->launch, result, data);
    const char *other = baseline_result(check, result);
    size_t elements = result->contents.count;
    Distances distances;
    if (!find_checksum(expected, result, &expected->checksum, error) ||
        !measure_all(expected, result, rule, other, elements, &distances, error)) {
        return false;
    }
    expected->scale = match_scale(&distances);
    expected->of_other_inputs = MATCH_FAR_OFF;
    if (!compare_has_input(baseline, START_SEEDED)) {
        bool has_file = compare_has_input(baseline, START_COPIED);
        expected->scale.spread = 0;
        if (has_file ? elements == 1 : !compare_has_input(baseline, START_ZERO)) {
            return true;
        }
        other += elements / 2 * result->type->bytes;
        elements -= elements / 2;
        if (!measure_all(expected, result, rule, other, elements, &distances, error)) {
            return false;
        }
        expected->scale.spread = match_scale(&distances).spread;
    }
    bool ok = measure_all(expected, result, rule, other, elements, &distances, error);
    expected->of_other_inputs = match_judge(rule, expected->scale, &distances);
    return ok;
}

bool reference_make(Verification *check, Data data, Error *error) {
    if (check->reference->is_made[data]) {
        return true;
    }
    bool ok = bring_in(check, &check->baseline, error) && keep_draws(check, data, error) &&
              (!compare_has_input(&check->baseline.launch, START_SEEDED) ||
               run_baseline(check, (Draw){data, MAX_DRAWS}, error));
    for (size_t i = 0; ok && i < check->result_count; i++) {
        ok = calibrate(check, i, data, error);
    }
    if (!ok) {
        return FAIL(error, "the baseline '%s' gave no results to compare with: %s",
                    check->measurement->job->baseline_level, error->message);
    }
    check->reference->is_made[data] = true;
    return bring_in(check, check->own, error);
}
