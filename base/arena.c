#include "base/arena.h"

#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* AddressSanitizer sees an overrun only if each allocation is a block of its own. */
#ifdef GPUEXP_SANITIZE
enum { BLOCK_BYTES = 0 };
#else
enum { BLOCK_BYTES = 32 * 1024 };
#endif

typedef struct ArenaBlock {
    struct ArenaBlock *next;
    size_t used_bytes;
    size_t size_bytes;
    max_align_t data[];
} ArenaBlock;

static _Noreturn void run_out_of_memory(void) {
    fputs("gpuexp: error: out of memory\n", stderr);
    exit(EXIT_FAILURE);
}

void arena_clear(Arena *arena) {
    while (arena->blocks) {
        ArenaBlock *next = arena->blocks->next;
        free(arena->blocks);
        arena->blocks = next;
    }
    json_decref(arena->documents);
    arena->documents = NULL;
}

static ArenaBlock *add_block(Arena *arena, size_t needed_bytes) {
    size_t size_bytes = needed_bytes > BLOCK_BYTES ? needed_bytes : BLOCK_BYTES;
    ArenaBlock *block = calloc(1, sizeof *block + size_bytes);
    if (!block) {
        run_out_of_memory();
    }
    *block = (ArenaBlock){.next = arena->blocks, .size_bytes = size_bytes};
    arena->blocks = block;
    return block;
}

void *arena_alloc(Arena *arena, size_t count, size_t item_bytes) {
    size_t bytes = 0;
    if (__builtin_mul_overflow(count, item_bytes, &bytes) || bytes > SIZE_MAX / 2) {
        run_out_of_memory();
    }
    bytes = (bytes + _Alignof(max_align_t) - 1) / _Alignof(max_align_t) * _Alignof(max_align_t);
    ArenaBlock *block = arena->blocks;
    if (!block || block->size_bytes - block->used_bytes < bytes) {
        block = add_block(arena, bytes);
    }
    void *memory = (char *)block->data + block->used_bytes;
    block->used_bytes += bytes;
    return memory;
}

/* The capacity is the next power of two, so the count alone says when the array is full. */
void *arena_grow(Arena *arena, void *items, size_t count, size_t item_bytes) {
    if (items && (count & (count - 1)) != 0) {
        return items;
    }
    void *larger = arena_alloc(arena, count ? 2 * count : 1, item_bytes);
    if (items) {
        memcpy(larger, items, count * item_bytes);
    }
    return larger;
}

char *arena_text(Arena *arena, const char *text) {
    if (!text) {
        return NULL;
    }
    size_t bytes = strlen(text) + 1;
    return memcpy(arena_alloc(arena, bytes, 1), text, bytes);
}

char *arena_printf(Arena *arena, const char *format, ...) {
    char start[256];
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(start, sizeof start, format, arguments);
    va_end(arguments);
    if (length < 0) {
        run_out_of_memory();
    }
    char *text = arena_alloc(arena, (size_t)length + 1, 1);
    if ((size_t)length < sizeof start) {
        return memcpy(text, start, (size_t)length);
    }
    va_start(arguments, format);
    vsnprintf(text, (size_t)length + 1, format, arguments);
    va_end(arguments);
    return text;
}

json_t *arena_json(Arena *arena, json_t *document) {
    if (!arena->documents) {
        arena->documents = json_array();
    }
    if (document && json_array_append_new(arena->documents, document) != 0) {
        run_out_of_memory();
    }
    return document;
}
