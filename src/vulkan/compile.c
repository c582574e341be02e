#include "src/vulkan/compile.h"

#include <glslang/Include/glslang_c_interface.h>
#include <glslang/Public/resource_limits_c.h>
#include <glslang/build_info.h>
#include <pthread.h>
#include <stdlib.h>

enum { SETTINGS_VERSION = 1 }; /* of the options below */

uint32_t compiler_version(void)
{
    return SETTINGS_VERSION << 24 | GLSLANG_VERSION_MAJOR << 16 | GLSLANG_VERSION_MINOR << 8 |
           GLSLANG_VERSION_PATCH;
}

/* It is never stopped: its tables of built-in functions take longer to make than most kernels. */
static void start_compiler(void)
{
    glslang_initialize_process();
}

static spirfft_status translate(const glslang_input_t *input, const char *debug_name,
                                glslang_shader_t *shader, glslang_program_t *linked, spirv *module,
                                spirfft_error *error)
{
    if (!glslang_shader_preprocess(shader, input) || !glslang_shader_parse(shader, input))
        return fail(error, SPIRFFT_ERROR_COMPILE, "%s", glslang_shader_get_info_log(shader));
    glslang_program_add_shader(linked, shader);
    if (!glslang_program_link(linked, (int)input->messages))
        return fail(error, SPIRFFT_ERROR_COMPILE, "%s", glslang_program_get_info_log(linked));

    if (debug_name)
        glslang_program_set_source_file(linked, input->stage, debug_name);
    glslang_spv_options_t options = {.generate_debug_info = debug_name != NULL,
                                     .disable_optimizer = true};
    glslang_program_SPIRV_generate_with_options(linked, input->stage, &options);

    module->count = glslang_program_SPIRV_get_size(linked);
    module->words = malloc(module->count * sizeof *module->words);
    if (!module->words)
        return out_of_host_memory(error);
    glslang_program_SPIRV_get(linked, module->words);
    return SPIRFFT_OK;
}

spirfft_status compile_glsl(const char *glsl, const char *debug_name, spirv *module,
                            spirfft_error *error)
{
    static pthread_once_t started = PTHREAD_ONCE_INIT;
    pthread_once(&started, start_compiler);

    glslang_input_t input = {.language = GLSLANG_SOURCE_GLSL,
                             .stage = GLSLANG_STAGE_COMPUTE,
                             .client = GLSLANG_CLIENT_VULKAN,
                             .client_version = GLSLANG_TARGET_VULKAN_1_2,
                             .target_language = GLSLANG_TARGET_SPV,
                             .target_language_version = GLSLANG_TARGET_SPV_1_5,
                             .code = glsl,
                             .default_version = 450,
                             .default_profile = GLSLANG_NO_PROFILE,
                             .messages = GLSLANG_MSG_SPV_RULES_BIT | GLSLANG_MSG_VULKAN_RULES_BIT,
                             .resource = glslang_default_resource()};
    *module = (spirv){0};
    glslang_shader_t *shader = glslang_shader_create(&input);
    glslang_program_t *linked = glslang_program_create();
    spirfft_status status = translate(&input, debug_name, shader, linked, module, error);
    glslang_program_delete(linked);
    glslang_shader_delete(shader);
    return status;
}
