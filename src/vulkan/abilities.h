/* What the planner may assume of a context's device. */
#ifndef SPIRFFT_VULKAN_ABILITIES_H
#define SPIRFFT_VULKAN_ABILITIES_H

#include "src/plan/blueprint.h"

/* These never have SPIRFFT_FEATURE_FMA. */
device_limits context_limits(const spirfft_context *context);

/* Adds SPIRFFT_FEATURE_FMA to `features` if the device fuses fma() on doubles. The first call on
 * a context runs a kernel to find out. */
spirfft_status context_probe_fma(spirfft_context *context, uint32_t *features,
                                 spirfft_error *error);

#endif
