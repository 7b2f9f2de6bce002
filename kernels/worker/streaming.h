/* Stores that bypass the CPU's cache, which spares it reading the lines that they overwrite. */
#pragma once

#include <stddef.h>

#ifdef __x86_64__
#define HAS_STREAMING_STORES 1
#include <emmintrin.h>
#else
#define HAS_STREAMING_STORES 0
#endif

/* Like memcpy, which streams only blocks of many MiB. Any alignment will do. */
void streaming_copy(void *destination, const void *source, size_t bytes);
