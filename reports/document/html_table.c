/* The page runs no script, so the width that a table needs is worked out here. Where it has less, page.css
 * makes its type smaller, and then sets each row as a paragraph in which the entries carry their headings. */
#include "reports/document/html_table.h"

#include "reports/document/lettering.h"
#include "reports/document/markup.h"

#include <math.h>
#include <string.h>

enum {
    WIDEST_UNBROKEN_EM = 16, /* a wider entry may take several lines */
    WIDEST_WORD_EM = 25,     /* and a wider word may be broken */
    NARROWEST_SCREEN_EM = 26,
};

static const double padding_em = 1; /* the least that page.css leaves between columns */
static const double indent_em = 1;

static double width_em(const char *text) {
    return lettering_width_px(text) / LETTERING_FONT_PX;
}

/* Headings are broken at any blank. */
static double least_width_em(Arena *arena, const char *entry, bool is_heading) {
    double least = is_heading ? 0 : fmin(width_em(entry), WIDEST_UNBROKEN_EM);
    for (char *rest = is_heading || least == WIDEST_UNBROKEN_EM ? arena_text(arena, entry) : NULL; rest;) {
        least = fmax(least, fmin(width_em(strsep(&rest, " ")), WIDEST_WORD_EM));
    }
    return least + (*entry == ' ' ? indent_em : 0);
}

static const char *class_of(const DocumentTable *table, size_t column, const char *entry) {
    return table->alignment[column] == 'r' ? " class=\"right\"" : *entry == ' ' ? " class=\"indented\"" : "";
}

static void write_row(Arena *arena, const DocumentTable *table, size_t r, bool may_stack, FILE *output) {
    const char *const *row = table->rows[r];
    bool is_under = *(*row[0] || !table->alignment[1] ? row[0] : row[1]) == ' ';
    size_t link = table->links ? table->links[r] : 0;
    size_t written = 0;
    fputs(is_under ? "<tr class=\"under\">" : "<tr>", output);
    for (size_t c = 0; table->alignment[c]; c++) {
        if (!table->used[c]) {
            continue;
        }
        fprintf(output, "<td%s", class_of(table, c, row[c]));
        /* The headings are not those of the name and the value of a row that stands under another. */
        if (*row[c] && *table->rows[0][c] && may_stack && !(is_under && written < 2)) {
            fprintf(output, " data-heading=\"%s\"", markup_escape(arena, table->rows[0][c]));
        }
        const char *text = markup_escape(arena, row[c]);
        fprintf(output, ">%s</td>",
                link && c == 0 ? arena_printf(arena, "<a href=\"#part%zu\">%s</a>", link, text) : text);
        written += *row[c] != '\0';
    }
    fputs("</tr>\n", output);
}

void html_table_write(Arena *arena, const DocumentTable *table, FILE *output) {
    size_t count = strlen(table->alignment);
    double *least_em = ARENA_NEW(arena, double, count);
    double total_em = 0;
    size_t used = 0;
    for (size_t c = 0; c < count; c++) {
        for (size_t r = 0; r < table->row_count; r++) {
            least_em[c] = fmax(least_em[c], least_width_em(arena, table->rows[r][c], r == 0));
        }
        least_em[c] = ceil(least_em[c] * 10 + 1) / 10;
        total_em += table->used[c] ? least_em[c] + padding_em : 0;
        used += table->used[c];
    }
    fprintf(output, "<div class=\"table\" style=\"--ems: %.0f; --columns: %zu\"><table>\n<thead><tr>",
            ceil(total_em), used);
    for (size_t c = 0; c < count; c++) {
        if (table->used[c]) {
            fprintf(output, "<th scope=\"col\"%s style=\"min-width: %gem\">%s</th>", class_of(table, c, ""),
                    least_em[c], markup_escape(arena, table->rows[0][c]));
        }
    }
    fputs("</tr></thead>\n", output);
    for (size_t r = 1; r < table->row_count; r++) {
        write_row(arena, table, r, total_em > NARROWEST_SCREEN_EM, output);
    }
    fputs("</table></div>\n", output);
}
