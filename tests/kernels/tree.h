/* A made-up /sys or /proc in a temporary folder, which a test finds in `*state`. */
#pragma once

#include "base/file.h"
#include "tests/unit.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define TREE_TEST(name) cmocka_unit_test_setup_teardown(name, tree_create, tree_destroy)

static inline int tree_create(void **state) {
    *state = strdup("/tmp/gpuexp-tree-XXXXXX");
    return mkdtemp(*state) ? 0 : -1;
}

static inline int tree_destroy(void **state) {
    file_remove_tree(*state);
    bool is_left = access(*state, F_OK) == 0;
    free(*state);
    return is_left;
}

/* Makes the file's folders too. */
static inline void tree_write(const char *root, const char *folder, const char *name, const char *text) {
    Arena arena = {0};
    char *path = arena_printf(&arena, "%s/%s/%s", root, folder, name);
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(path, 0700);
        *slash = '/';
    }
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    fprintf(file, "%s\n", text);
    fclose(file);
    arena_clear(&arena);
}
