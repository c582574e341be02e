// Runs a butterfly from the tables that codegen/butterfly.c prints, with one copy of each
// operation. A step holds four slot numbers, those of its operands and results, and four flags.
#define STEP_SLOT(step, i) bitfieldExtract(step, 7 * (i), 7)
#define STEP_ROTATES(step) ((step & 1u << 28) != 0u)
#define STEP_NEGATES(step) ((step & 1u << 29) != 0u)
#define STEP_SCALES(step) ((step & 1u << 30) != 0u)
#define STEP_CROSSES(step) ((step & 1u << 31) != 0u)

#define RUN_STEPS(slots, steps, factors) \
    [[dont_unroll]] for (int i = 0, next_factor = 0; i < steps.length(); i++) { \
        uint step = steps[i]; \
        value a = slots[STEP_SLOT(step, 0)], b = slots[STEP_SLOT(step, 1)]; \
        if (STEP_ROTATES(step)) \
            b = c_rot(b); \
        if (STEP_NEGATES(step)) \
            b = c_neg(b); \
        [[dont_flatten]] if (STEP_SCALES(step)) \
            b = c_scale(b, factors[next_factor++]); \
        c_cross(a, b); \
        if (STEP_CROSSES(step)) \
            slots[STEP_SLOT(step, 3)] = b; \
        slots[STEP_SLOT(step, 2)] = a; \
    }

// The same for steps that all have two results and no factor.
#define RUN_CROSSES(slots, steps) \
    [[dont_unroll]] for (int i = 0; i < steps.length(); i++) { \
        uint step = steps[i]; \
        value a = slots[STEP_SLOT(step, 0)], b = slots[STEP_SLOT(step, 1)]; \
        if (STEP_ROTATES(step)) \
            b = c_rot(b); \
        c_cross(a, b); \
        slots[STEP_SLOT(step, 2)] = a; \
        slots[STEP_SLOT(step, 3)] = b; \
    }
