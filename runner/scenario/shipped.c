#include "runner/scenario/shipped.h"

#include "base/text.h"
#include "runner/process/home.h"
#include "runner/scenario/document.h"

#include <fts.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static const char extension[] = ".yaml";

static int by_name(const FTSENT **a, const FTSENT **b) {
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

const char **shipped_paths(Arena *arena) {
    /* Beside the program in a build folder, under share/ once installed. */
    char *folder = realpath(home_path(arena, "scenarios"), NULL);
    folder = folder ? folder : realpath(home_path(arena, "../share/gpuexp/scenarios"), NULL);
    FTS *walk = folder ? fts_open((char *[]){folder, NULL}, FTS_LOGICAL, by_name) : NULL;
    const char **paths = NULL;
    size_t count = 0;
    for (FTSENT *entry = NULL; walk && (entry = fts_read(walk));) {
        if (entry->fts_info == FTS_F && text_equal(strrchr(entry->fts_name, '.'), extension)) {
            *ARENA_PUSH(arena, paths, count) = arena_text(arena, entry->fts_path);
        }
    }
    *ARENA_PUSH(arena, paths, count) = NULL;
    if (walk) {
        fts_close(walk);
    }
    free(folder);
    return paths;
}

const char *shipped_name(Arena *arena, const char *path) {
    const char *name = basename(path);
    bool extended = text_equal(strrchr(name, '.'), extension);
    return arena_printf(arena, "%.*s", (int)(strlen(name) - (extended ? strlen(extension) : 0)), name);
}

static const char *find_shipped(Arena *arena, const char *name, Error *error) {
    const char **paths = shipped_paths(arena);
    const char **names = NULL;
    size_t count = 0;
    for (const char **path = paths; *path; path++) {
        *ARENA_PUSH(arena, names, count) = shipped_name(arena, *path);
    }
    *ARENA_PUSH(arena, names, count) = NULL;
    int index = text_index(name, names);
    const char *closest = text_closest(shipped_name(arena, name), names);
    error_set(error, "%s: no such file or shipped scenario; %s", name,
              closest ? arena_printf(arena, "did you mean '%s'?", closest)
                      : "`gpuexp list` shows the shipped ones");
    return index < 0 ? NULL : paths[index];
}

bool shipped_read(Arena *arena, ScenarioFiles *files, const char *path_or_name, ScenarioFile *file,
                  Error *error) {
    struct stat status;
    bool is_path = (files && files->copies) || strchr(path_or_name, '/') ||
                   (stat(path_or_name, &status) == 0 && !S_ISDIR(status.st_mode));
    const char *path = is_path ? path_or_name : find_shipped(arena, path_or_name, error);
    return path && files_read(arena, files, path, DOCUMENT_MAX_BYTES, file, error);
}
