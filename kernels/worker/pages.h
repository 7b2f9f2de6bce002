/* Fresh host memory, straight from the kernel. No page exists before its first touch. */
#pragma once

#include "base/error.h"

#include <stddef.h>

typedef enum { PAGES_ORDINARY, PAGES_HUGE } PageSize;

/* Ordinary pages are what malloc would give; huge ones are a wish. Returns NULL on failure. */
void *pages_map(size_t bytes, PageSize size, Error *error);

/* `address` may be NULL. */
void pages_unmap(void *address, size_t bytes);
