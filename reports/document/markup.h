/* Keeps text from being taken for HTML, SVG or XML. */
#pragma once

#include "base/arena.h"

/* Printable text on one line, for an element's content or an attribute in double quotes. */
const char *markup_escape(Arena *arena, const char *text);
