/* Prints rows of text in aligned columns. Every entry is made printable. */
#pragma once

#include "base/arena.h"

#include <stdio.h>

/* `Table table = {.arena = &arena, .alignment = "lrl"};` is an empty table. */
typedef struct {
    Arena *arena;
    const char *alignment; /* a letter for each column: l for left, r for right */
    /* Optional: the entry as it is printed, with escape codes that take no room. */
    const char *(*paint)(Arena *arena, size_t row, size_t column, const char *entry);
    struct TableRow *rows;
    size_t row_count;
} Table;

/* Adds a row of at most one entry for each column. A NULL entry is empty. The last entry of a
 * short row runs on over the remaining columns, and widens none. */
void table_add(Table *table, const char *const *entries, size_t count);
#define TABLE_ADD(table, ...)                                                                                \
    table_add(table, (const char *[]){__VA_ARGS__}, COUNT_OF(((const char *[]){__VA_ARGS__})))

/* Leaves out columns that are empty in every row. */
void table_print(const Table *table, const char *indent, FILE *output);
