/* A definition of `kernel` with its expressions worked out for one cell. It has no CUDA in it. */
#pragma once

#include "base/error.h"
#include "kernels/protocol/contents.h"
#include "kernels/protocol/element.h"
#include "kernels/protocol/roofline.h"

/* What a kernel does with a buffer. */
typedef struct {
    const char *name;
    Start start;
    bool is_result;
    bool is_renewed; /* before each repetition, because the kernel reads what it wrote */
} Role;

typedef struct {
    const char *name;
    const ElementType *type;
    const Role *role;  /* NULL for a scalar */
    Contents contents; /* of a buffer */
    size_t bytes;      /* of a buffer */
    bool has_fill;
    const char *file; /* of `fill: file` */
    union {
        int64_t integer; /* its low bytes come first, so it serves every width */
        float float32;
        double float64;
    } value;
} Argument;

typedef struct {
    const json_t *definition;
    const char *entry;
    bool is_host; /* the entry is a host function, which has no grid and no block */
    Argument *arguments;
    size_t argument_count;
    unsigned grid[3];
    unsigned block[3];
    unsigned shared_bytes;
    Work work;
    const ElementType *rounds_to; /* what its `arithmetic` is as precise as, if an input is finer; or NULL */
    bool compares;
    double tolerance; /* NAN for each type's own */
    FieldPath fault;  /* after launch_resolve has failed */
} Launch;

/* Buffers of one name and type get the same data from the same seed. The launch borrows the definition. */
bool launch_resolve(Arena *arena, const json_t *definition, const Settings *settings, uint32_t seed,
                    Launch *launch, Error *error);

/* Whether the definition's expressions use the variable. */
bool launch_expressions_use(const json_t *definition, const char *name);
