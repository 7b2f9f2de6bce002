#include "runner/cli/output.h"

#include "base/text.h"
#include "base/units.h"

#include <errno.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

const Option option_output = {"--output", "PATH", "Write to this file instead of standard output"};

/* The endings of file names that promise a format. */
static const struct {
    const char *ending;
    const char *format;
    const char *advice; /* where it is refused; NULL for a format that --format may stand in for */
} endings[] = {
    {"md", .format = "markdown"},
    {"markdown", .format = "markdown"},
    {"html", .format = "html"},
    {"htm", .format = "html"},
    {"json", .format = "json"},
    {"csv", .format = "csv"},
    {"xml", .format = "junit"},
    {"yaml", .format = "yaml"},
    {"yml", .format = "yaml"},
    {"svg", "svg", "`gpuexp report --figure EXPERIMENT --output FILE.svg` writes a plot"},
};

/* And those whose format gpuexp never writes. */
static const struct {
    const char *const *endings;
    const char *advice;
} foreign_endings[] = {
    {(const char *const[]){"pdf", "ps", "eps", NULL},
     "Print the HTML page from a browser, or convert a plot of `gpuexp report --figure` with rsvg-convert"},
    {(const char *const[]){"png", "jpg", "jpeg", "gif", "webp", "bmp", "tif", "tiff", "emf", "svgz", NULL},
     "`gpuexp report --figure EXPERIMENT --output FILE.svg` writes a plot, which rsvg-convert converts"},
    {(const char *const[]){"xlsx", "xls", "ods", "tsv", "parquet", "jsonl", "ndjson", NULL},
     "`gpuexp report --output FILE.csv` writes a table"},
    {(const char *const[]){"docx", "doc", "odt", "rtf", "pptx", "odp", "tex", "rst", NULL},
     "Write Markdown, which pandoc converts"},
    {(const char *const[]){"gz", "bz2", "xz", "zst", "zip", "tar", "tgz", NULL},
     "Write a plain file, and compress that"},
    {(const char *const[]){"db", "sqlite", "sqlite3", NULL},
     "A file with that ending is a database, which --db names"},
};

typedef struct {
    const char *format; /* NULL if the name promises none */
    const char *advice;
} Promise;

static Promise promise_of(const char *path) {
    const char *dot = strrchr(path, '.');
    for (size_t i = 0; dot && i < COUNT_OF(endings); i++) {
        if (strcasecmp(dot + 1, endings[i].ending) == 0) {
            return (Promise){endings[i].format, endings[i].advice};
        }
    }
    for (size_t i = 0; dot && i < COUNT_OF(foreign_endings); i++) {
        if (text_index(dot + 1, foreign_endings[i].endings) >= 0) {
            return (Promise){dot + 1, foreign_endings[i].advice};
        }
    }
    return (Promise){0};
}

static bool refuse_ending(const Option *option, Promise promise, const char *offered, Error *error) {
    return FAIL(error, "cannot write %s here, only %s; give %s another path%s%s", promise.format, offered,
                option->name, promise.advice ? ". " : "", promise.advice ? promise.advice : "");
}

bool output_check_ending(const Arguments *arguments, const Option *option, const char *format, Error *error) {
    Promise promise = promise_of(arguments_value(arguments, option, ""));
    return !promise.format || text_equal(promise.format, format) ||
           refuse_ending(option, promise, format, error);
}

bool output_choose_format(const Arguments *arguments, const Option *option, const char *const *names,
                          int *choice, Error *error) {
    const char *path = arguments_value(arguments, &option_output, "");
    Promise promise = promise_of(path);
    const char *given = arguments_value(arguments, option, NULL);
    const char *offered = text_join(arguments->arena, names, ", ");
    *choice = text_index(given ? given : promise.format ? promise.format : names[0], names);
    if (given && *choice < 0) {
        return FAIL(error, "unknown format '%s'; the choices are %s", given, offered);
    }
    if (*choice < 0 || promise.advice) {
        return refuse_ending(&option_output, promise, offered, error);
    }
    if (promise.format && !text_equal(promise.format, names[*choice])) {
        fprintf(stderr, "gpuexp: warning: %s gets %s, as %s asks, whatever its ending promises\n",
                text_printable(arguments->arena, path), names[*choice], option->name);
    }
    return true;
}

static bool is_database(const char *path) {
    static const char magic[] = "SQLite format 3";
    char start[sizeof magic] = "";
    struct stat status;
    FILE *file = stat(path, &status) == 0 && S_ISREG(status.st_mode) ? fopen(path, "rbe") : NULL;
    bool matches = file && fread(start, 1, sizeof start, file) == sizeof start &&
                   memcmp(start, magic, sizeof magic) == 0;
    if (file) {
        fclose(file);
    }
    return matches;
}

FILE *output_open_option(const Arguments *arguments, const Option *option, Error *error) {
    const char *path = arguments_value(arguments, option, "-");
    if (text_equal(path, "-")) {
        return stdout;
    }
    if (is_database(path)) {
        error_set(error, "%s is a database, which a report would overwrite; give %s another path", path,
                  option->name);
        return NULL;
    }
    FILE *file = fopen(path, "we");
    if (!file) {
        error_set(error, "cannot write %s: %s", path, strerror(errno));
    }
    return file;
}

bool output_close_option(const Arguments *arguments, const Option *option, FILE *output, Error *error) {
    if (output == stdout) {
        return true;
    }
    bool failed = ferror(output);
    return (fclose(output) == 0 && !failed) ||
           FAIL(error, "cannot write %s: %s", arguments_value(arguments, option, ""), strerror(errno));
}

FILE *output_open(const Arguments *arguments, Error *error) {
    return output_open_option(arguments, &option_output, error);
}

bool output_close(const Arguments *arguments, FILE *output, Error *error) {
    return output_close_option(arguments, &option_output, output, error);
}

bool output_parse_run(const char *text, int64_t *id, Error *error) {
    *id = STORE_LATEST_RUN;
    return strcasecmp(text, "latest") == 0 || (units_parse_count(text, id, error) && *id > 0) ||
           FAIL(error, "'%s' is not the number of a run; `gpuexp runs` lists them, and --db names a database",
                text);
}
