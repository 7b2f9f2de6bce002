/* Writes a document as GitHub's Markdown. */
#include "base/text.h"
#include "reports/document/document.h"
#include "reports/document/markup.h"

#include <ctype.h>
#include <string.h>

static const char *const prefixes[BLOCK_KIND_COUNT] = {
    [BLOCK_TITLE] = "# ", [BLOCK_SECTION] = "## ", [BLOCK_SUBSECTION] = "### ", [BLOCK_PARAGRAPH] = "",
    [BLOCK_ANSWER] = "",  [BLOCK_ALARM] = "> ",    [BLOCK_CAPTION] = "",        [BLOCK_ITEM] = "- ",
    [BLOCK_FOOTER] = "",  [BLOCK_POINT] = "- ",
};

/* Whether Markdown could take the character for markup. People also read the source, so the
 * harmless ones in "write_combined" and "[7.30, 9.75]" stay bare. */
static bool is_markup(const char *text, const char *c) {
    switch (*c) {
    case '_':
        return c == text || !isalnum((unsigned char)c[-1]) || !isalnum((unsigned char)c[1]);
    case '(':
    case ':':
    case '[':
        return c > text ? c[-1] == ']' : *c == '[';
    case '-':
    case '+':
        return c == text && !isdigit((unsigned char)c[1]);
    case '.':
    case ')':
        return c == text + strspn(text, "0123456789") && (c[1] == ' ' || !c[1]);
    default:
        return strchr("\\`*<>&|#~$", *c);
    }
}

static void write_escaped(Arena *arena, const char *stored, bool has_commands, FILE *output) {
    const char *text = text_printable(arena, stored);
    text += strspn(text, " ");
    bool in_command = false;
    for (const char *c = text; *c; c++) {
        bool is_backtick = has_commands && *c == '`';
        in_command ^= is_backtick;
        fputs(!in_command && !is_backtick && is_markup(text, c) ? "\\" : "", output);
        fputc(*c, output);
    }
}

/* For the text of a link, which a bracket could end. */
static const char *without_brackets(Arena *arena, const char *text) {
    char *copy = arena_text(arena, text);
    for (char *c = strpbrk(copy, "[]"); c; c = strpbrk(c, "[]")) {
        *c = *c == '[' ? '(' : ')';
    }
    return copy;
}

static void write_table(Arena *arena, const DocumentTable *table, FILE *output) {
    const char *rule = "|";
    for (size_t c = 0; table->alignment[c]; c++) {
        if (table->used[c]) {
            rule = text_append(arena, rule, table->alignment[c] == 'r' ? "--:" : "---", "|");
        }
    }
    for (size_t r = 0; r < table->row_count; r++) {
        for (size_t c = 0; table->alignment[c]; c++) {
            if (table->used[c]) {
                const char *entry = table->rows[r][c];
                fputs(*entry == ' ' ? "| &emsp;" : "| ", output);
                size_t link = table->links && c == 0 ? table->links[r] : 0;
                fputs(link ? "[" : "", output);
                write_escaped(arena, link ? without_brackets(arena, entry) : entry, false, output);
                if (link) {
                    fprintf(output, "](#part%zu)", link);
                }
                fputc(' ', output);
            }
        }
        fprintf(output, r ? "|\n" : "|\n%s\n", rule);
    }
}

/* The fence is longer than any run of backticks inside it. */
static void write_code(Arena *arena, const char *text, FILE *output) {
    size_t length = 3;
    for (const char *c = strchr(text, '`'); c; c = strchr(c, '`')) {
        size_t run = strspn(c, "`");
        length = run < length ? length : run + 1;
        c += run;
    }
    const char *fence = memset(ARENA_NEW(arena, char, length + 1), '`', length);
    fprintf(output, "%s\n%s\n%s\n", fence, text_join(arena, document_code_lines(arena, text), "\n"), fence);
}

static void write_block(Arena *arena, const Block *block, FILE *output) {
    if (prefixes[block->kind]) {
        fputs(prefixes[block->kind], output);
        if (block->label) {
            fputs("**", output);
            write_escaped(arena, block->label, false, output);
            fputs("** ", output);
        }
        write_escaped(arena, block->text, block->has_commands, output);
        fputc('\n', output);
    } else if (block->kind == BLOCK_TABLE) {
        write_table(arena, &block->table, output);
    } else if (block->kind == BLOCK_CODE) {
        write_code(arena, block->text, output);
    } else if (block->kind == BLOCK_FOLD) {
        fprintf(output, "<details><summary>%s</summary>\n", markup_escape(arena, block->text));
    } else {
        fputs("</details>\n", output);
    }
}

/* For each block, whether a table links to it. */
static const bool *find_targets(const Document *document) {
    bool *is_target = ARENA_NEW(document->arena, bool, document->count);
    for (size_t i = 0; i < document->count; i++) {
        const DocumentTable *table = &document->blocks[i].table;
        for (size_t r = 1; table->links && r < table->row_count; r++) {
            is_target[table->links[r]] = table->links[r] != 0;
        }
    }
    return is_target;
}

void document_write_markdown(const Document *document, FILE *output) {
    const bool *is_target = find_targets(document);
    for (size_t i = 0; i < document->count; i++) {
        if (!document_has(document, i, BLOCK_FIGURE)) {
            BlockKind kind = document->blocks[i].kind;
            bool in_list = (kind == BLOCK_ITEM || kind == BLOCK_POINT) && document_has(document, i - 1, kind);
            fputs(i && !in_list ? "\n" : "", output);
            if (is_target[i]) {
                fprintf(output, "<a name=\"part%zu\"></a>\n\n", i);
            }
            write_block(document->arena, &document->blocks[i], output);
        }
    }
}
