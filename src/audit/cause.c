#include "src/audit/cause.h"

/* In `d * 2.0` and `double(x) * 2.0` the constant is 64 bits wide too, but it is not to blame. */
static bool blames_literal(evidence facts)
{
    if (!(facts.origins & ORIGIN_CONSTANT))
        return false;
    return (facts.marks & MARK_WIDE_LITERAL) ||
           !((facts.marks & MARK_WIDE_CAST) || (facts.origins & ORIGIN_VARIABLE));
}

const char *likely_cause(evidence facts)
{
    bool is_float = facts.width == WIDTH_FLOAT64;
    if (facts.is_promoted_fma)
        return blames_literal(facts) ? "an argument of fma, promoted to match an LF literal"
                                     : "an argument of fma, promoted to match a double";
    if (blames_literal(facts))
        return is_float ? "an LF literal" : "an L or UL literal";
    if (facts.is_conversion && facts.origins)
        return is_float ? "a conversion from double" : "a conversion from a 64-bit integer";
    if (facts.is_conversion || !(facts.origins & ORIGIN_VARIABLE))
        return is_float ? "a conversion to double" : "a conversion to a 64-bit integer";
    return is_float ? "a variable of type double" : "a 64-bit integer variable";
}
