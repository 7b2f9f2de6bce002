/* The operations of `memory`, on arrays of 32-bit words with wrapping arithmetic. For C and CUDA. */
#pragma once

typedef enum {
    OPERATION_READ,  /* the sum of a */
    OPERATION_WRITE, /* out = position * MEMORY_WRITE_STEP + seed */
    OPERATION_COPY,  /* out = a */
    OPERATION_SCALE, /* out = MEMORY_SCALAR * a */
    OPERATION_ADD,   /* out = a + b */
    OPERATION_TRIAD, /* out = a + MEMORY_SCALAR * b */
    OPERATION_DOT,   /* the sum of a * b */
} Operation;

/* Both are odd, so multiplying by them loses no bit. */
#define MEMORY_SCALAR 3U
#define MEMORY_WRITE_STEP 0x9E3779B1U
