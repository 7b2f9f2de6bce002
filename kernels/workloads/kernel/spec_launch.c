#include "base/json.h"
#include "base/text.h"
#include "kernels/workloads/kernel/arguments.h"

enum { MAX_BLOCK_THREADS = 1024, MAX_SHARED_BYTES = 1 << 20 };

static bool read_shape(const Context *context, const json_t *definition, Launch *launch) {
    double grid[] = {1, 1, 1};
    double block[] = {1, 1, 1};
    double shared_bytes = 0;
    if (!read_numbers(context, definition, "launch_grid", NUMBERS_WHOLE, (NumberRange){1, INT32_MAX}, grid,
                      3) ||
        !read_numbers(context, definition, "launch_block", NUMBERS_WHOLE, (NumberRange){1, MAX_BLOCK_THREADS},
                      block, 3) ||
        !read_whole(context, definition, "launch_shared", (NumberRange){0, MAX_SHARED_BYTES},
                    &shared_bytes)) {
        return false;
    }
    for (size_t i = 0; i < 3; i++) {
        launch->grid[i] = (unsigned)grid[i];
        launch->block[i] = (unsigned)block[i];
    }
    launch->shared_bytes = (unsigned)shared_bytes;
    if (grid[1] > UINT16_MAX || grid[2] > UINT16_MAX) {
        return blame(context, "launch_grid") ||
               FAIL(context->error, "`launch_grid` comes to %.0f, %.0f, %.0f, and y and z end at 65535",
                    grid[0], grid[1], grid[2]);
    }
    return (block[0] * block[1] * block[2] <= MAX_BLOCK_THREADS && block[2] <= 64) ||
           blame(context, "launch_block") ||
           FAIL(context->error,
                "`launch_block` comes to %.0f, %.0f, %.0f, and a block has at most %d threads, 64 in z",
                block[0], block[1], block[2], MAX_BLOCK_THREADS);
}

bool launch_resolve(Arena *arena, const json_t *definition, const Settings *settings, uint32_t seed,
                    Launch *launch, Error *error) {
    const Context context = {arena, settings, seed, error, &launch->fault};
    const char *host_entry = json_text_at(definition, "host_entry");
    *launch = (Launch){.definition = definition,
                       .entry = host_entry ? host_entry : json_text_at(definition, "entry"),
                       .is_host = host_entry != NULL};
    if (!arguments_read(&context, json_object_get(definition, "arguments"), launch) ||
        !(launch->is_host || read_shape(&context, definition, launch)) ||
        !work_read(definition, settings, &launch->work, &launch->fault, error)) {
        return false;
    }
    arguments_find_rounding(launch);
    return element_read_comparison(json_text_at(definition, "compare"), &launch->compares, &launch->tolerance,
                                   error) ||
           blame(&context, "compare");
}

static bool members_use(const json_t *object, const char *const *keys, const char *name) {
    while (*keys && !expression_uses(json_text_at(object, *keys), name)) {
        keys++;
    }
    return *keys != NULL;
}

bool launch_expressions_use(const json_t *definition, const char *name) {
    const char *key = NULL;
    const json_t *row = NULL;
    json_object_foreach(json_object_get(definition, "arguments"), key, row) {
        if (members_use(row, CHOICES("count", "size", "below", "min", "max", "value"), name)) {
            return true;
        }
    }
    return members_use(definition, CHOICES("launch_grid", "launch_block", "launch_shared"), name) ||
           work_uses(definition, name);
}
