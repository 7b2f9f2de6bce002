/* Finds the parameters of functions in Python source, without running it. */
#include "kernels/workloads/python/spec.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

static size_t word_length(const char *text) {
    size_t length = 0;
    while (isalnum((unsigned char)text[length]) || text[length] == '_' || (text[length] & 0x80)) {
        length++;
    }
    return length;
}

static size_t string_length(const char *text) {
    size_t quotes = text[1] == *text && text[2] == *text ? 3 : 1;
    size_t length = quotes;
    while (text[length] && strncmp(text + length, text, quotes) != 0) {
        if (quotes == 1 && text[length] == '\n') {
            return length;
        }
        length += text[length] == '\\' && text[length + 1] ? 2 : 1;
    }
    return text[length] ? length + quotes : length;
}

/* A word, a string, a comment or one other character. */
static size_t token_length(const char *text) {
    if (*text == '#') {
        return strcspn(text, "\r\n");
    }
    if (*text == '"' || *text == '\'') {
        return string_length(text);
    }
    return word_length(text) ? word_length(text) : 1;
}

/* `list` starts after the bracket of a `def`, or after `lambda`, and ends at `end`. */
static bool list_has(const char *list, char end, const char *name) {
    int depth = 0;
    bool expects_name = true;
    for (; *list && (depth > 0 || *list != end); list += token_length(list)) {
        if (expects_name && word_length(list) == strlen(name) && strncasecmp(list, name, strlen(name)) == 0) {
            return true;
        }
        depth += (strchr("([{", *list) != NULL) - (strchr(")]}", *list) != NULL);
        if (!isspace((unsigned char)*list) && *list != '#') {
            expects_name = depth == 0 && *list == ',';
        }
    }
    return false;
}

static bool is_word(const char *text, const char *word) {
    return word_length(text) == strlen(word) && strncmp(text, word, strlen(word)) == 0;
}

bool python_source_takes(const char *source, const char *name) {
    for (; source && *source; source += token_length(source)) {
        const char *bracket = is_word(source, "def") ? strchr(source, '(') : NULL;
        if ((bracket && list_has(bracket + 1, ')', name)) ||
            (is_word(source, "lambda") && list_has(source + strlen("lambda"), ':', name))) {
            return true;
        }
    }
    return false;
}
