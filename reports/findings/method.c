/* Rules on how far the figures can be trusted. */
#include "base/text.h"
#include "reports/findings/rules.h"

#include <string.h>

static const Figure *find_disturbed(const Evidence *evidence, const char *cause, Finding *finding) {
    const Figure *first = NULL;
    size_t cells = 0;
    for (size_t i = 0; i < evidence->count; i++) {
        const Figure *figure = &evidence->figures[i];
        if (figure->cell->disturbed && strstr(figure->cell->disturbed, cause) && cells++ == 0) {
            first = figure;
        }
    }
    if (first) {
        finding->measured = arena_printf(evidence->arena, "NVML reported \"%s\" during %zu cell%s.",
                                         first->cell->disturbed, cells, text_plural(cells));
    }
    return first;
}

const Figure *check_throttling(const Evidence *evidence, Finding *finding) {
    return find_disturbed(evidence, "throttled", finding);
}

const Figure *check_other_process(const Evidence *evidence, Finding *finding) {
    return find_disturbed(evidence, "other process", finding);
}
