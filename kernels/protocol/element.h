/* The types of the elements of a user's arrays, and how closely two results of each type must agree. */
#pragma once

#include "base/error.h"
#include "kernels/protocol/numbers.h"
#include "model/card.h"

typedef struct {
    const char *name;
    const char *name_in_c;
    unsigned bytes;
    unsigned fraction_bits; /* 0 for an integer */
    bool is_signed;
    double tolerance;  /* the default, for each element */
    double mean_error; /* the default, as a share of the results' magnitude; see worker/match.h */
} ElementType;

enum { ELEMENT_TYPE_COUNT = 12 };
extern const ElementType element_types[ELEMENT_TYPE_COUNT];

/* By either of its names, in any letter case. NULL if there is none. */
const ElementType *element_find(const char *name);

NumberFormat element_format(const ElementType *type);

/* The type with fewer bits after the point. Either may be NULL. */
const ElementType *element_coarser(const ElementType *one, const ElementType *other);

/* The type that is as precise as the arithmetic, or NULL if that rounds no input. */
const ElementType *element_of_arithmetic(Arithmetic arithmetic);

/* Reads the key `compare`, whose text may be NULL. The tolerance is NAN unless one is written. */
bool element_read_comparison(const char *text, bool *compares, double *tolerance, Error *error);
