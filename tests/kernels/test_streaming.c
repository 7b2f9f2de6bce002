#include "kernels/worker/streaming.h"
#include "tests/unit.h"

#include <string.h>

enum { LINE = 64, LONGEST = 3 * LINE + 1, ROOM = 6 * LINE };

static void a_copy_at_any_alignment_changes_its_own_bytes_alone(void **state) {
    (void)state;
    unsigned char source[ROOM];
    for (size_t i = 0; i < ROOM; i++) {
        source[i] = (unsigned char)(1 + i % 251);
    }
    for (size_t offset = 0; offset <= LINE; offset++) {
        for (size_t bytes = 0; bytes <= LONGEST; bytes++) {
            unsigned char expected[ROOM] = {0};
            unsigned char found[ROOM] = {0};
            memcpy(expected + offset, source + bytes % 17, bytes);
            streaming_copy(found + offset, source + bytes % 17, bytes);
            assert_memory_equal(found, expected, ROOM);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_copy_at_any_alignment_changes_its_own_bytes_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
