/* The entry point that libFuzzer calls. Each program defines `fuzz`. */
#pragma once

#include "base/arena.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/* `bytes` has a NUL after it. */
static void fuzz(Arena *arena, const char *bytes, size_t size_bytes);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size_bytes);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size_bytes) {
    Arena arena = {0};
    /* Not from the arena, where AddressSanitizer would miss a read past the end. */
    char *bytes = calloc(size_bytes + 1, 1);
    if (bytes) {
        fuzz(&arena, memcpy(bytes, data, size_bytes), size_bytes);
    }
    free(bytes);
    arena_clear(&arena);
    return 0;
}

#define REQUIRE(condition) ((condition) ? (void)0 : abort())
