#include "kernels/protocol/element.h"

#include "base/text.h"
#include "base/units.h"
#include "kernels/protocol/parameter.h"

const ElementType element_types[ELEMENT_TYPE_COUNT] = {
    {"float32", "float", 4, 23, true, 1e-4, 5e-5},
    {"float64", "double", 8, 52, true, 1e-10, 1e-11},
    {"float16", "half", 2, 10, true, 1e-2, 5e-3},
    {"bfloat16", "nv_bfloat16", 2, 7, true, 5e-2, 1e-2},
    {"int8", "char", 1, 0, true, 0, 0},
    {"int16", "short", 2, 0, true, 0, 0},
    {"int32", "int", 4, 0, true, 0, 0},
    {"int64", "long", 8, 0, true, 0, 0},
    {"uint8", "unsigned char", 1, 0, false, 0, 0},
    {"uint16", "unsigned short", 2, 0, false, 0, 0},
    {"uint32", "unsigned", 4, 0, false, 0, 0},
    {"uint64", "size_t", 8, 0, false, 0, 0},
};

const ElementType *element_find(const char *name) {
    for (const ElementType *type = element_types; type < element_types + ELEMENT_TYPE_COUNT; type++) {
        if (text_index(name, CHOICES(type->name, type->name_in_c)) >= 0) {
            return type;
        }
    }
    return NULL;
}

NumberFormat element_format(const ElementType *type) {
    return (NumberFormat){type->bytes, type->fraction_bits};
}

const ElementType *element_coarser(const ElementType *one, const ElementType *other) {
    return !one || (other && other->fraction_bits < one->fraction_bits) ? other : one;
}

const ElementType *element_of_arithmetic(Arithmetic arithmetic) {
    static const char *const names[ARITHMETIC_COUNT + 1] = {[ARITHMETIC_FP32] = "float32",
                                                            [ARITHMETIC_TF32] = "float16",
                                                            [ARITHMETIC_FP16] = "float16",
                                                            [ARITHMETIC_FP16_ACCUMULATE] = "float16",
                                                            [ARITHMETIC_BF16] = "bfloat16"};
    return names[arithmetic] ? element_find(names[arithmetic]) : NULL;
}

bool element_read_comparison(const char *text, bool *compares, double *tolerance, Error *error) {
    int flag = text_index(text ? text : "true", CHOICES("false", "true", "no", "yes", "off", "on"));
    *compares = flag % 2 != 0;
    *tolerance = NAN;
    return flag >= 0 || units_parse_share(text, tolerance, error) ||
           FAIL(error, "`compare` is true, false or a tolerance such as 1e-3, not '%s'", text);
}
