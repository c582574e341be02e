// Runs a butterfly from the tables that codegen/butterfly.c prints, with one copy of each
// operation. A step holds the slots of a, b and its first result, three flags, and the number of
// its factor or 0. If it crosses, the difference replaces b.
#define STEP_SLOT(step, i) bitfieldExtract(step, 7 * (i), 7)
#define STEP_ROTATES(step) ((step & 1u << 21) != 0u)
#define STEP_NEGATES(step) ((step & 1u << 22) != 0u)
#define STEP_CROSSES(step) ((step & 1u << 23) != 0u)
#define STEP_FACTOR(step) (step >> 24)

#define RUN_STEPS(slots, steps, factors) \
    [[dont_unroll]] for (int i = 0; i < steps.length(); i++) { \
        uint step = steps[i]; \
        value a = slots[STEP_SLOT(step, 0)], b = slots[STEP_SLOT(step, 1)]; \
        if (STEP_ROTATES(step)) \
            b = c_rot(b); \
        if (STEP_NEGATES(step)) \
            b = c_neg(b); \
        [[dont_flatten]] if (STEP_FACTOR(step) != 0u) \
            b = c_scale(b, factors[STEP_FACTOR(step) - 1u]); \
        c_cross(a, b); \
        slots[STEP_SLOT(step, 2)] = a; \
        if (STEP_CROSSES(step)) \
            slots[STEP_SLOT(step, 1)] = b; \
    }

// The same for steps that all cross and have no factor.
#define RUN_CROSSES(slots, steps) \
    [[dont_unroll]] for (int i = 0; i < steps.length(); i++) { \
        uint step = steps[i]; \
        value a = slots[STEP_SLOT(step, 0)], b = slots[STEP_SLOT(step, 1)]; \
        if (STEP_ROTATES(step)) \
            b = c_rot(b); \
        c_cross(a, b); \
        slots[STEP_SLOT(step, 0)] = a; \
        slots[STEP_SLOT(step, 1)] = b; \
    }
