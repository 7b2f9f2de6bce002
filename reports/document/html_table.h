/* Writes a table so that none of it is hidden, on a phone or on paper. */
#pragma once

#include "reports/document/document.h"

void html_table_write(Arena *arena, const DocumentTable *table, FILE *output);
