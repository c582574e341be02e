#ifndef SPIRFFT_PLAN_LOWER_H
#define SPIRFFT_PLAN_LOWER_H

#include "src/plan/schedule/route.h"

/* Builds and prints one dispatch. */
dispatch lower_leg(const route *r, const leg *scheduled);

/* The kernel of one of its passes, for a workgroup of `threads`. */
kernel *lower_pass(const route *r, const leg *l, uint32_t which, uint32_t threads);

/* Chooses the exchanges' strides, turns and cell size, and so the shader's window. */
void arrange_window(shader *s, uint32_t window_bytes);

/* One line that says what a pass does. */
const char *describe_pass(const flow *f, const pass *p);
void explain_route(text *out, const route *r);

#endif
