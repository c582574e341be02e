#ifndef SPIRFFT_VULKAN_REFLECT_H
#define SPIRFFT_VULKAN_REFLECT_H

#include "src/vulkan/compile.h"

/* Where the last member of a module's push constants ends, or 0 if it has none. Callers write some
 * of the members, and only the compiler knows how they are laid out. */
uint64_t push_constant_bytes(spirv module);

#endif
