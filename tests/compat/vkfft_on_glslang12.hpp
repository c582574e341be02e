/* Comes before VkFFT's own header. Version 1.2.26 fills glslang's table of limits by position, and
 * glslang 12 has a longer table. So it gets a table of the old shape, which stands for the default.
 */
#pragma once

#include <glslang/Include/glslang_c_interface.h>
#include <glslang/Public/resource_limits_c.h>

struct old_glslang_resource {
    int numbers[93];
    glslang_limits_t limits;

    const glslang_resource_t *operator&() const
    {
        return glslang_default_resource();
    }
};

#define glslang_resource_t old_glslang_resource
