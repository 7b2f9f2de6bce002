#pragma once

/* Compiles a function for each width of vector, and runs the widest that the CPU has.
 * Clang's clones do not link across files, so it gets the baseline width. */
#if defined(__x86_64__) && !defined(__clang__)
#define VECTORISED __attribute__((target_clones("avx512f", "avx2", "default")))
#else
#define VECTORISED
#endif
