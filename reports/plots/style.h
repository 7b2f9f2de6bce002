/* The looks of shapes, as SVG's presentation attributes: programs other than browsers read little CSS. */
#pragma once

#include "reports/plots/shape.h"

#include <stdio.h>

/* `words` are those of style.c, with blanks between them. */
Style style_parse(const char *words);

bool style_has(Style style, const char *word);

/* Writes the attributes, each after a blank. The colour goes to the outline if the style has "stroke", and
 * else to the inside. */
void style_write(Style style, FILE *output);
