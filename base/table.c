#include "base/table.h"

#include "base/text.h"

#include <string.h>

enum { GAP = 3 };

typedef struct TableRow {
    const char **entries;
    size_t count;
} TableRow;

void table_add(Table *table, const char *const *entries, size_t count) {
    TableRow *row = ARENA_PUSH(table->arena, table->rows, table->row_count);
    *row = (TableRow){ARENA_NEW(table->arena, const char *, count), count};
    for (size_t i = 0; i < count; i++) {
        row->entries[i] = entries[i] ? text_printable(table->arena, entries[i]) : "";
    }
}

static size_t aligned_entries(const Table *table, const TableRow *row) {
    return row->count == strlen(table->alignment) || row->count == 0 ? row->count : row->count - 1;
}

/* Padding is printed only once more text follows it, so that no line ends in blanks. */
static void print_row(const Table *table, const TableRow *row, const size_t *widths, FILE *output) {
    size_t owed = 0;
    for (size_t i = 0; i < row->count; i++) {
        const char *entry = row->entries[i];
        size_t padding = i < aligned_entries(table, row) ? widths[i] - text_width(entry) : 0;
        size_t before = table->alignment[i] == 'r' ? padding : 0;
        owed += before;
        if (*entry) {
            fprintf(output, "%*s%s", (int)owed, "",
                    table->paint ? table->paint(table->arena, (size_t)(row - table->rows), i, entry) : entry);
            owed = 0;
        }
        owed += padding - before + (widths[i] ? GAP : 0);
    }
    fputc('\n', output);
}

void table_print(const Table *table, const char *indent, FILE *output) {
    size_t *widths = ARENA_NEW(table->arena, size_t, strlen(table->alignment));
    for (size_t r = 0; r < table->row_count; r++) {
        for (size_t i = 0; i < aligned_entries(table, &table->rows[r]); i++) {
            size_t width = text_width(table->rows[r].entries[i]);
            widths[i] = width > widths[i] ? width : widths[i];
        }
    }
    for (size_t r = 0; r < table->row_count; r++) {
        fputs(indent, output);
        print_row(table, &table->rows[r], widths, output);
    }
}
