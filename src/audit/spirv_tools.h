/* SPIRV-Tools' C interface. Its header defines a constant that in C has external linkage, so two
 * files that include it directly cannot be linked together. Here the constant is a static one. */
#ifndef SPIRFFT_AUDIT_SPIRV_TOOLS_H
#define SPIRFFT_AUDIT_SPIRV_TOOLS_H

#define kDefaultMaxIdBound static default_max_id_bound __attribute__((unused))
#include <spirv-tools/libspirv.h>
#undef kDefaultMaxIdBound

#endif
