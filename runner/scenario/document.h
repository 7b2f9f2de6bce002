/* Turns YAML into nodes. It knows nothing of scenarios. */
#pragma once

#include "runner/scenario/node.h"

enum {
    DOCUMENT_MAX_BYTES = 1 << 20,
    DOCUMENT_MAX_DEPTH = 32,
    DOCUMENT_MAX_VALUES = 500000, /* with every alias written out */
    DOCUMENT_VALUE_BYTES = 64,    /* a text counts as one more value for each so many bytes */
};

/* Returns the root of the one document in `bytes`, which may be UTF-8 or, with a byte order mark,
 * UTF-16. If `quoted`, errors quote the text, and the root's source has it as UTF-8.
 * Returns NULL for bad syntax, a duplicate key, a likely typing slip or a passed limit. */
Node *document_parse(const Reader *reader, const char *name, const char *bytes, size_t size_bytes,
                     bool quoted);
