#include "kernels/protocol/message.h"
#include "tests/unit.h"

#include <stdlib.h>

TEST(a_job_survives_the_trip) {
    Arena arena = {0};
    Error error;
    Job sent = {
        .workload = "memory",
        .settings = {(Setting[]){{"size", "8GiB", VALUE_BYTES, 0x1p33}, {"env.X", "a\n\"b", VALUE_TEXT, 0}},
                     2},
        .binding = {"0-3,8", NUMA_INTERLEAVE, "0-1"},
        .metrics = (const char *[]){"time"},
        .metric_count = 1,
        .warmup = 3,
        .repetitions = 5,
        .min_time_s = 0.1,
        .seed = UINT32_MAX,
    };
    char *line =
        request_encode(&(CellRequest){.cell = 3, .job = &sent, .slice = 7, .closes = true, .siblings = 2});
    assert_ptr_equal(strchr(line, '\n'), line + strlen(line) - 1);
    CellRequest request;
    assert_true(request_decode(&arena, line, &request, &error));
    assert_true(request.cell == 3 && !request.warms_up && request.slice == 7 && request.closes &&
                request.siblings == 2);
    Job got = *request.job;
    assert_int_equal((int64_t)settings_find(&got.settings, "size")->number, 8589934592);
    assert_string_equal(settings_text(&got.settings, "env.X"), "a\n\"b");
    assert_string_equal(got.binding.cpus, "0-3,8");
    assert_int_equal(got.binding.policy, NUMA_INTERLEAVE);
    assert_string_equal(got.metrics[0], "time");
    assert_true(got.warmup == 3 && got.repetitions == 5 && got.min_time_s == 0.1 && got.seed == UINT32_MAX &&
                !got.gpu);
    free(line);
    arena_clear(&arena);
}

TEST(an_outcome_keeps_every_bit_of_its_values) {
    Arena arena = {0};
    Error error;
    double values[] = {1.0 / 3, 5e10, 0, -1e-300};
    Outcome sent = {.count = 2,
                    .started_s = (double[]){1.7e9, 1.8e9},
                    .values = values,
                    .disturbance = {CAUSE_BIT(CAUSE_TEMPERATURE) | CAUSE_BIT(CAUSE_OTHER_PROCESSES), 2}};
    char *line = outcome_encode(&sent, 2);
    Outcome got;
    assert_true(outcome_decode(&arena, line, 2, &got, &error));
    assert_memory_equal(got.values, values, sizeof values);
    assert_string_equal(disturbance_text(&arena, got.disturbance),
                        "throttled: temperature; 2 other processes on the GPU");
    assert_false(outcome_decode(&arena, line, 3, &got, &error));
    free(line);
    arena_clear(&arena);
}

TEST(malformed_messages_are_refused) {
    const char *const lines[] = {
        "",
        "[]",
        "{\"protocol\":2,\"cell\":16}",
        "{\"protocol\":2,\"cell\":0,\"job\":null}",
        "{\"protocol\":2,\"facts\":{\"gpus\":[]}}",
        "{\"protocol\":2,\"facts\":{\"gpus\":[1]}}",
        "{\"protocol\":2,\"workload\":\"memory\"}",
        "{\"protocol\":2,\"status\":\"ok\",\"conditions\":{},\"started_s\":[],\"values\":[]}",
        "{\"protocol\":2,\"status\":\"ok\",\"conditions\":{},\"started_s\":[1],\"values\":[null]}",
        "{\"protocol\":2,\"status\":\"failed\",\"conditions\":{},\"started_s\":[],\"values\":[]}",
    };
    Arena arena = {0};
    Error error;
    for (size_t i = 0; i < COUNT_OF(lines); i++) {
        assert_false(survey_decode(&arena, lines[i], &(MachineFacts *){NULL}, &error));
        assert_false(job_decode(&arena, lines[i], &(Job){0}, &error));
        assert_false(request_decode(&arena, lines[i], &(CellRequest){0}, &error));
        assert_false(outcome_decode(&arena, lines[i], 1, &(Outcome){0}, &error));
        assert_contains(error.message, "malformed");
    }
    arena_clear(&arena);
}

TEST(a_message_of_another_version_is_refused) {
    Arena arena = {0};
    Error error;
    const char *rest = "\"status\":\"ok\",\"conditions\":{},\"started_s\":[1],\"values\":[1]}";
    assert_true(outcome_decode(&arena, arena_printf(&arena, "{\"protocol\":%d,%s", PROTOCOL_VERSION, rest), 1,
                               &(Outcome){0}, &error));
    assert_false(
        outcome_decode(&arena, arena_printf(&arena, "{\"protocol\":99,%s", rest), 1, &(Outcome){0}, &error));
    assert_contains(error.message, "version 99 of the protocol");
    arena_clear(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_message_of_another_version_is_refused),
        cmocka_unit_test(a_job_survives_the_trip),
        cmocka_unit_test(an_outcome_keeps_every_bit_of_its_values),
        cmocka_unit_test(malformed_messages_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
