/* The rule of `kernel` on sums of products, with a GPU's roundings and orders done on the CPU. */
#include "base/json.h"
#include "kernels/workloads/kernel/compare.h"
#include "tests/unit.h"

typedef enum { PLAIN, REVERSED, NARROW_SUM, TF32, CONSTANT, LAST_16_DROPPED, LAST_DROPPED } Variant;

typedef struct {
    const char *type;
    size_t side; /* of the result */
    size_t terms;
    const char *fill;
    const char *tolerance;
} Product;

static float *values_of(Arena *arena, const Argument *input, Draw draw, Variant variant) {
    Contents contents = compare_contents(input, draw);
    float *values = ARENA_NEW(arena, float, contents.count);
    for (size_t i = 0; i < contents.count; i++) {
        uint64_t bits = contents_initial(contents, i);
        values[i] = (float)float_value(contents.format, variant == TF32 ? (bits + 0x1000) >> 13 << 13 : bits);
    }
    return values;
}

static const void *multiply(Arena *arena, const Launch *launch, Product product, Draw draw, Variant variant) {
    const float *a = values_of(arena, &launch->arguments[0], draw, variant);
    const float *b = values_of(arena, &launch->arguments[1], draw, variant);
    NumberFormat format = launch->arguments[2].contents.format;
    size_t count = product.side * product.side;
    size_t terms = product.terms - (variant == LAST_16_DROPPED ? 16 : variant == LAST_DROPPED);
    void *result = arena_alloc(arena, count, format.bytes);
    for (size_t i = 0; i < count; i++) {
        float sum = 0;
        for (size_t step = 0; step < terms; step++) {
            size_t k = variant == REVERSED ? terms - 1 - step : step;
            sum += variant == CONSTANT
                       ? 0.5625F
                       : a[i / product.side * product.terms + k] * b[i % product.side * product.terms + k];
            if (variant == NARROW_SUM && step % 16 == 15) {
                sum = (float)float_value(format, float_bits(format, (double)sum));
            }
        }
        number_store(format, result, i, float_bits(format, (double)sum));
    }
    return result;
}

static void measure(const Argument *result, Allowance allowance, const void *actual, const void *expected,
                    Distances *distances) {
    distances->elements = result->contents.count;
    Distance *distance = &distances->draws[distances->count++];
    for (size_t i = 0; i < distances->elements; i++) {
        distance_add(distance, result->contents, allowance, actual, expected, i);
    }
}

static ResultMatch match_on(Arena *arena, const Launch *launch, Product product, Data data, Variant variant) {
    const Argument *result = &launch->arguments[2];
    CompareRule rule = compare_rule(launch, result, data);
    const void *other = multiply(arena, launch, product, (Draw){data, MAX_DRAWS}, PLAIN);
    const void *expected[MAX_DRAWS];
    Distances distances = {0};
    for (unsigned i = 0; i < rule.draws; i++) {
        expected[i] = multiply(arena, launch, product, (Draw){data, i}, PLAIN);
        measure(result, (Allowance){0}, other, expected[i], &distances);
    }
    Scale scale = match_scale(&distances);
    distances = (Distances){0};
    for (unsigned i = 0; i < rule.draws; i++) {
        measure(result, match_allowance(rule, scale),
                multiply(arena, launch, product, (Draw){data, i}, variant), expected[i], &distances);
    }
    return match_judge(rule, scale, &distances);
}

typedef enum { PASSES, IS_WARNED_OF, FAILS } Fate;

static Fate fate_of(Product product, Variant variant, uint32_t seed) {
    Arena arena = {0};
    json_t *input =
        json_pack("{ss ss ss ss*}", "type", product.type, "role", "input", "count",
                  arena_printf(&arena, "%zu", product.side * product.terms), "fill", product.fill);
    json_t *definition =
        json_pack("{s{sO so s{ss ss ss}} ss*}", "arguments", "a", input, "b", input, "c", "type",
                  product.type, "role", "output", "count",
                  arena_printf(&arena, "%zu", product.side * product.side), "compare", product.tolerance);
    Launch launch;
    Error error;
    assert_true(
        launch_resolve(&arena, arena_json(&arena, definition), &(Settings){0}, seed, &launch, &error));
    ResultMatch matches[DATA_COUNT] = {match_on(&arena, &launch, product, DATA_TIMED, variant)};
    if (compare_has_signed_data(&launch)) {
        matches[DATA_SIGNED] = match_on(&arena, &launch, product, DATA_SIGNED, variant);
    }
    arena_clear(&arena);
    return compare_fails(matches) ? FAILS : matches[DATA_SIGNED] >= MATCH_WRONG ? IS_WARNED_OF : PASSES;
}

TEST(long_products_in_16_bits_fail_on_the_default_data_unless_they_are_right) {
    for (int i = 0; i < 2; i++) {
        Product product = {.type = i ? "bfloat16" : "float16", .side = 16, .terms = 4096};
        assert_int_equal(fate_of(product, REVERSED, 1), PASSES);
        assert_int_equal(fate_of(product, CONSTANT, 1), FAILS);
        assert_int_equal(fate_of(product, LAST_16_DROPPED, 1), FAILS);
        assert_int_equal(fate_of(product, LAST_DROPPED, 1), IS_WARNED_OF);
    }
}

TEST(a_float16_accumulator_passes) {
    assert_int_equal(fate_of((Product){.type = "float16", .side = 16, .terms = 2048}, NARROW_SUM, 1), PASSES);
    assert_int_equal(
        fate_of((Product){.type = "float16", .side = 16, .terms = 8192, .fill = "normal"}, NARROW_SUM, 1),
        PASSES);
}

TEST(tf32_needs_a_tolerance_on_signed_data_and_only_gets_a_warning_without_fill) {
    Product product = {.type = "float32", .side = 16, .terms = 1024};
    assert_int_equal(fate_of(product, TF32, 1), IS_WARNED_OF);
    product.fill = "normal";
    assert_int_equal(fate_of(product, TF32, 1), FAILS);
    product.tolerance = "1e-2";
    assert_int_equal(fate_of(product, TF32, 1), PASSES);
}

TEST(one_number_near_zero_neither_fails_a_right_sum_nor_hides_a_dropped_term) {
    for (uint32_t seed = 0; seed < 100; seed++) {
        Product dot = {.type = "float32", .side = 1, .terms = 1000, .fill = "normal"};
        assert_int_equal(fate_of(dot, REVERSED, seed), PASSES);
        assert_int_equal(fate_of(dot, LAST_DROPPED, seed), FAILS);
    }
}

TEST(a_written_tolerance_keeps_its_formula) {
    Product product = {.type = "float16", .side = 16, .terms = 4096, .tolerance = "1e-2"};
    assert_int_equal(fate_of(product, LAST_16_DROPPED, 1), IS_WARNED_OF); /* it is off by 16 / 4096 */
    product.tolerance = "2e-3";
    assert_int_equal(fate_of(product, LAST_16_DROPPED, 1), FAILS);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(long_products_in_16_bits_fail_on_the_default_data_unless_they_are_right),
        cmocka_unit_test(a_float16_accumulator_passes),
        cmocka_unit_test(tf32_needs_a_tolerance_on_signed_data_and_only_gets_a_warning_without_fill),
        cmocka_unit_test(one_number_near_zero_neither_fails_a_right_sum_nor_hides_a_dropped_term),
        cmocka_unit_test(a_written_tolerance_keeps_its_formula),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
