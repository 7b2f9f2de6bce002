/* Turns nodes into YAML: the way back from document.h. */
#pragma once

#include "runner/scenario/node.h"

/* Returns text that document_parse reads as the same nodes, or NULL. */
const char *emit_yaml(Arena *arena, const Node *root, Error *error);
