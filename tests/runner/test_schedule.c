#include "runner/run/schedule.h"
#include "tests/unit.h"

enum { CELLS = 6, ROUNDS = 4000 };

/* Cells 0 to 3 share a process and make two comparisons; 4 and 5 have a process each. */
static void draw(uint32_t seed, size_t round, size_t *position) {
    Slot slots[CELLS];
    for (size_t i = 0; i < CELLS; i++) {
        slots[i] = (Slot){
            .cell = i, .comparison = i / 2, .process = i < 4 ? 0 : i, .seed = seed, .process_seed = seed};
    }
    schedule_round(slots, CELLS, round);
    for (size_t i = 0; i < CELLS; i++) {
        position[slots[i].cell] = i;
    }
}

TEST(any_cell_runs_before_any_other_half_of_the_time) {
    size_t before[CELLS][CELLS] = {{0}};
    for (size_t round = 1; round <= (size_t)2 * ROUNDS; round += 2) {
        size_t position[CELLS];
        draw(7, round, position);
        for (size_t i = 0; i < (size_t)CELLS * CELLS; i++) {
            before[i / CELLS][i % CELLS] += position[i / CELLS] < position[i % CELLS];
        }
    }
    for (size_t a = 0; a < CELLS; a++) {
        for (size_t b = 0; b < a; b++) {
            assert_in_range(before[a][b], 1873, 2127); /* four standard deviations of a fair coin */
        }
    }
}

TEST(a_process_and_a_comparison_within_it_are_not_split) {
    for (size_t round = 1; round <= 100; round++) {
        size_t position[CELLS];
        draw(7, round, position);
        assert_int_equal((position[0] - position[1]) * (position[0] - position[1]), 1);
        assert_int_equal((position[2] - position[3]) * (position[2] - position[3]), 1);
        size_t apart = position[0] + position[1] - position[2] - position[3];
        assert_int_equal(apart * apart, 16);
    }
}

TEST(an_even_round_runs_the_one_before_backwards) {
    size_t odd[CELLS];
    size_t even[CELLS];
    draw(7, 3, odd);
    draw(7, 4, even);
    for (size_t i = 0; i < CELLS; i++) {
        assert_int_equal(odd[i] + even[i], CELLS - 1);
    }
}

TEST(the_order_follows_from_seed_and_round) {
    size_t differing = 0;
    for (size_t round = 1; round <= 100; round++) {
        size_t first[CELLS];
        size_t again[CELLS];
        size_t other[CELLS];
        draw(7, round, first);
        draw(7, round, again);
        draw(8, round, other);
        assert_memory_equal(first, again, sizeof first);
        differing += memcmp(first, other, sizeof first) != 0;
    }
    assert_in_range(differing, 90, 100); /* there are 48 orders */
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_cell_runs_before_any_other_half_of_the_time),
        cmocka_unit_test(a_process_and_a_comparison_within_it_are_not_split),
        cmocka_unit_test(an_even_round_runs_the_one_before_backwards),
        cmocka_unit_test(the_order_follows_from_seed_and_round),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
