#include "base/random.h"
#include "base/units.h"
#include "tests/unit.h"

TEST(sizes_are_read_in_any_spelling) {
    static const struct {
        const char *text;
        int64_t bytes;
    } cases[] = {{"4096", 4096},        {"32MiB", 33554432}, {"32 mib", 33554432},
                 {"1.5GB", 1500000000}, {"4.1MB", 4100000},  {"1e6", 1000000},
                 {"2kB", 2000},         {"0.5KiB", 512},     {"1TiB", 1099511627776}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Error error;
        int64_t bytes = 0;
        assert_true(units_parse_bytes(cases[i].text, &bytes, &error));
        assert_int_equal(bytes, cases[i].bytes);
    }
}

TEST(a_bad_size_is_refused_with_its_cause) {
    static const char *const cases[][2] = {{"32M", "32MiB (powers of 1024) or 32MB"},
                                           {"1,5MiB", "decimal point"},
                                           {"-1", "negative"},
                                           {"0.3KiB", "whole number"},
                                           {"1e30", "too large"},
                                           {"1e999", "too large"},
                                           {"5ms", "not a size"},
                                           {"nan", "not a number"},
                                           {"0x10", "not a number"},
                                           {"", "not a number"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Error error;
        int64_t bytes = 0;
        assert_false(units_parse_bytes(cases[i][0], &bytes, &error));
        assert_contains(error.message, cases[i][1]);
    }
}

TEST(every_formatted_size_reads_back) {
    Arena arena = {0};
    Random random = {1};
    for (int i = 0; i < 5000; i++) {
        int64_t bytes = (int64_t)(random_next(&random) % 5000) << (random_next(&random) % 40);
        int64_t read = -1;
        Error error;
        assert_true(units_parse_bytes(units_format_bytes(&arena, bytes), &read, &error));
        assert_int_equal(read, bytes);
    }
    assert_string_equal(units_format_bytes(&arena, 33554432), "32MiB");
    assert_string_equal(units_format_bytes(&arena, 1000000), "1MB");
    arena_clear(&arena);
}

TEST(durations_and_shares_come_in_base_units) {
    Error error;
    double value = 0;
    assert_true(units_parse_seconds("250 ms", &value, &error));
    assert_close(value, 0.25, 1e-15);
    assert_true(units_parse_seconds("2min", &value, &error));
    assert_close(value, 120, 0);
    assert_true(units_parse_share("2 %", &value, &error));
    assert_close(value, 0.02, 1e-15);
    assert_false(units_parse_share("2", &value, &error));
    assert_false(units_parse_seconds("2MiB", &value, &error));
}

TEST(values_show_three_digits_in_a_fitting_unit) {
    Arena arena = {0};
    assert_string_equal(units_format(&arena, 51.234e9, "B/s"), "51.2 GB/s");
    assert_string_equal(units_format(&arena, 4.3456e12, "B/s"), "4346 GB/s");
    assert_string_equal(units_format(&arena, 3.051e-6, "s"), "3.05 µs");
    assert_string_equal(units_format(&arena, 9.996, "frames/s"), "10.0 frames/s");
    assert_string_equal(units_format(&arena, 0, "s"), "0 s");
    arena_clear(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sizes_are_read_in_any_spelling),
        cmocka_unit_test(a_bad_size_is_refused_with_its_cause),
        cmocka_unit_test(every_formatted_size_reads_back),
        cmocka_unit_test(durations_and_shares_come_in_base_units),
        cmocka_unit_test(values_show_three_digits_in_a_fitting_unit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
