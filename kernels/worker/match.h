/* The rule by which one of a level's results is set against the baseline's. It has no CUDA in it.
 * docs/workloads/kernel_checks.md explains it. */
#pragma once

#include "kernels/protocol/element.h"
#include "kernels/worker/distance.h"

enum { MAX_DRAWS = 8 };

typedef struct {
    const char *name; /* of the result */
    const ElementType *type;
    Contents contents;
    bool is_strict; /* the data is signed, or was chosen by the user */
    bool is_signed;
    double tolerance;  /* of each element */
    double mean_error; /* the most, as a share of the results' magnitude; 0 under a written tolerance */
    unsigned draws;    /* how many sets of inputs are wanted: a few numbers can agree by chance */
} CompareRule;

/* Fills the rule's last three members. `tolerance` is the written one, or NAN. `rounds_to` may be NULL, and
 * counts if it is coarser than the result's type. `terms` is the most inputs for each element. */
void match_set_limits(CompareRule *rule, double tolerance, const ElementType *rounds_to, double terms);

/* The baseline's results, as means over their elements and draws. */
typedef struct {
    double magnitude;
    double spread; /* their distance from its results for other inputs */
    bool has_finite;
} Scale;

Allowance match_allowance(CompareRule rule, Scale scale);

/* A result's distances from the baseline's, one for each draw so far. */
typedef struct {
    Distance draws[MAX_DRAWS];
    unsigned count;
    size_t elements; /* in each */
} Distances;

Scale match_scale(const Distances *from_other_inputs);

typedef enum {
    MATCH_CLOSE,
    MATCH_DOUBTFUL, /* within the tolerance, but not much closer than results for other inputs are */
    MATCH_WRONG,
    MATCH_FAR_OFF, /* wrong on average, by more than adding in a narrow type explains */
} ResultMatch;

ResultMatch match_judge(CompareRule rule, Scale scale, const Distances *distances);

/* Whether a result owes its match to huge values that are equal, such as a mask's -1e9: they set the
 * allowance, and many of the others are far off for their own size. */
bool match_is_dwarfed(Scale scale, const Distances *distances);

/* The warning `dwarfed`, for the result's name. */
#define MATCH_DWARFED_TEXT                                                                                   \
    "many values of '%s' differ widely from the baseline's, and pass only because much larger ones, such "   \
    "as a mask's, set the tolerance. Compare it without those, or mask with infinity"

/* Says what is amiss with a result whose match is not close. */
const char *match_describe(Arena *arena, CompareRule rule, Scale scale, const Distances *distances);
