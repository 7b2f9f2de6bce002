#include "reports/answers/sweep.h"

#include "base/units.h"
#include "model/parameters.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    double amount;
    const CellResult *cell;
} Point;

bool sweep_amount(const char *variable, const char *level, double *amount) {
    if (!variable || !level || parameter_names_places(variable)) {
        return false;
    }
    Error ignored;
    int64_t bytes = 0;
    if (units_parse_bytes(level, &bytes, &ignored)) {
        *amount = (double)bytes;
        return true;
    }
    return units_parse_number(level, amount, &ignored) || units_parse_seconds(level, amount, &ignored);
}

/* A level such as "3.10", in both of its readings. */
typedef struct {
    double major;
    double minor;
    double decimal;
    bool ends_in_zero; /* which a decimal has no need to */
} Version;

/* "0.05" is none, and neither is "1e3". */
static bool read_version(const char *level, Version *version) {
    static const char digits[] = "0123456789";
    size_t length = level ? strspn(level, digits) : 0;
    if (length == 0) {
        return false;
    }
    const char *minor = level + length + (level[length] == '.');
    size_t minor_length = strspn(minor, digits);
    double decimal = strtod(level, NULL);
    *version = (Version){floor(decimal), strtod(minor, NULL), decimal,
                         minor_length > 1 && minor[minor_length - 1] == '0'};
    return !minor[minor_length] && !(minor_length > 1 && *minor == '0');
}

static int by_version(const void *a, const void *b) {
    const Version *left = a;
    const Version *right = b;
    double difference = left->major != right->major ? left->major - right->major : left->minor - right->minor;
    return (difference > 0) - (difference < 0);
}

bool sweep_has_versions(Arena *arena, const ComparisonRecord *comparison) {
    size_t count = comparison->cell_count;
    Version *versions = ARENA_NEW(arena, Version, count);
    bool has_zero = false;
    bool listed_in_order = true;
    for (size_t i = 0; i < count; i++) {
        if (!read_version(comparison->cells[i].level, &versions[i])) {
            return false;
        }
        has_zero = has_zero || versions[i].ends_in_zero;
        listed_in_order = listed_in_order && (i < 2 || by_version(&versions[i - 1], &versions[i]) ==
                                                           by_version(&versions[0], &versions[1]));
    }
    bool listed_as_decimals = true;
    for (size_t i = 2; i < count; i++) {
        listed_as_decimals = listed_as_decimals && (versions[i].decimal > versions[i - 1].decimal) ==
                                                       (versions[1].decimal > versions[0].decimal);
    }
    qsort(versions, count, sizeof *versions, by_version);
    for (size_t i = 1; i < count; i++) {
        if (versions[i].decimal <= versions[i - 1].decimal &&
            by_version(&versions[i - 1], &versions[i]) != 0 &&
            (has_zero || (listed_in_order && !listed_as_decimals && versions[i].major > 0))) {
            return true;
        }
    }
    return false;
}

static int by_amount(const void *a, const void *b) {
    const Point *left = a;
    const Point *right = b;
    if (left->amount != right->amount) {
        return left->amount < right->amount ? -1 : 1;
    }
    return (left->cell > right->cell) - (left->cell < right->cell);
}

static double value_of(const Point *point) {
    return main_outcome(point->cell)->estimate.value;
}

static bool is_near(const Point *point, const Point *peak) {
    return fabs(value_of(point) - value_of(peak)) <= SWEEP_NEAR_PEAK_PERCENT / 100.0 * fabs(value_of(peak));
}

bool sweep_find(Arena *arena, const char *variable, const ComparisonResult *comparison, Sweep *sweep) {
    if (comparison->measured < 3 || sweep_has_versions(arena, comparison->record)) {
        return false;
    }
    Point *points = ARENA_NEW(arena, Point, comparison->measured);
    size_t count = 0;
    for (size_t i = 0; i < comparison->record->cell_count; i++) {
        const CellResult *cell = &comparison->cells[i];
        if (has_figure(cell)) {
            points[count].cell = cell;
            if (!sweep_amount(variable, cell->record->level, &points[count++].amount)) {
                return false;
            }
        }
    }
    qsort(points, count, sizeof *points, by_amount);
    size_t peak = 0;
    for (size_t i = 1; i < count; i++) {
        double gain = value_of(&points[i]) - value_of(&points[peak]);
        if (points[i].cell->record->metrics[0].higher_is_better ? gain > 0 : gain < 0) {
            peak = i;
        }
    }
    size_t first = peak;
    size_t last = peak;
    while (first > 0 && is_near(&points[first - 1], &points[peak])) {
        first--;
    }
    while (last + 1 < count && is_near(&points[last + 1], &points[peak])) {
        last++;
    }
    *sweep = (Sweep){points[peak].cell, points[first].cell, points[last].cell, first == 0,
                     .to_largest = last + 1 == count};
    for (size_t i = 0; i < count; i++) {
        if ((i < first || i > last) && is_near(&points[i], &points[peak])) {
            *ARENA_PUSH(arena, sweep->rivals, sweep->rival_count) = points[i].cell;
        }
    }
    return true;
}
