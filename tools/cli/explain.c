/* explain and tune: both make a plan from the command line, and describe it. */
#include "tools/cli/command.h"

#include <stdlib.h>

/* clang-format off */
#define PLAN_HELP                                                                                  \
    "  --batch N        how many transforms (default 1)\n"                                         \
    "  --in-place       input and output are one array\n"                                          \
    "  --norm NORM      none (default), backward, ortho or forward\n"                              \
    "  --glsl           print the GLSL of each dispatch too\n" TRANSFORM_HELP
/* clang-format on */

typedef struct plan_request {
    transform_options options;
    spirfft_config config;
    bool glsl;
} plan_request;

static spirfft_status parse(arguments *line, plan_request *request, spirfft_error *error)
{
    spirfft_config *config = &request->config;
    const char *shape = NULL;
    const char *batch = "1";
    while (line->count > 0)
        if (!take_transform_option(line, &request->options) &&
            !take_value(line, "--batch", &batch) && !take_flag(line, "--glsl", &request->glsl) &&
            !take_bit(line, "--in-place", &config->flags, SPIRFFT_IN_PLACE))
            TRY(take_operand(line, &shape, 1, error));
    if (!shape)
        return fail(error, SPIRFFT_ERROR_INVALID_ARGUMENT, "give a shape, such as 1080x1920");
    TRY(parse_shape("the shape", shape, config, error));
    TRY(parse_count("--batch", batch, &config->batch, error));
    TRY(apply_transform_options(&request->options, config, error));

    axis_choice axes;
    TRY(choose_axes(request->options.axes, config->rank, config->kind, &axes, error));
    for (uint32_t axis = 0; axis < config->rank; axis++)
        config->axes[axis] = axes.chosen[axis] ? SPIRFFT_AXIS_DEFAULT : SPIRFFT_AXIS_SKIP;
    if (request->options.inverse)
        config->flags |= SPIRFFT_INVERSE_ONLY;
    else if (!(config->flags & SPIRFFT_TUNE))
        config->flags |= SPIRFFT_FORWARD_ONLY;
    return SPIRFFT_OK;
}

static void print_glsl(const spirfft_plan *plan, spirfft_direction direction)
{
    const char *glsl = NULL;
    for (uint32_t i = 0; (glsl = spirfft_plan_glsl(plan, direction, i)) != NULL; i++)
        printf("\n// ---- %s, dispatch %u ----\n%s", direction ? "inverse" : "forward", i + 1,
               glsl);
}

static spirfft_status plan_and_describe(arguments *line, uint32_t flags, spirfft_error *error)
{
    plan_request request = {.config = SPIRFFT_CONFIG(.flags = flags)};
    TRY(parse(line, &request, error));
    planned gpu;
    spirfft_status status = planned_open(&gpu, request.options.device, &request.config, error);
    if (status == SPIRFFT_OK)
        fputs(spirfft_plan_explain(gpu.plan), stdout);
    if (status == SPIRFFT_OK && request.glsl) {
        print_glsl(gpu.plan, SPIRFFT_FORWARD);
        print_glsl(gpu.plan, SPIRFFT_INVERSE);
    }
    planned_close(&gpu);
    return status;
}

static spirfft_status explain(arguments *line, spirfft_error *error)
{
    return plan_and_describe(line, 0, error);
}

static spirfft_status tune(arguments *line, spirfft_error *error)
{
    const char *cache = getenv("SPIRFFT_CACHE_DIR");
    if (cache && !*cache)
        return fail(error, SPIRFFT_ERROR_INVALID_ARGUMENT,
                    "SPIRFFT_CACHE_DIR is empty, so the winner cannot be kept; name a folder");
    return plan_and_describe(line, SPIRFFT_TUNE, error);
}

const command explain_command = {
    "explain", "show the passes, tiles, scratch and GLSL of a transform",
    "Usage: spirfft explain SHAPE [OPTION...]\n"
    "Shows how a transform runs on a device. SHAPE has the slowest axis first.\n"
    "\n" PLAN_HELP "\n"
    "Example: spirfft explain 1080x1920 --kind r2c --precision f16/f32 --batch 8\n",
    explain};

const command tune_command = {
    "tune", "time the best few plans for a transform, and keep the winner",
    "Usage: spirfft tune SHAPE [OPTION...]\n"
    "Times the best few plans for a transform in both directions, and shows the winners. The "
    "cache\n"
    "keeps them for any program that plans the same transform and batch on this device.\n"
    "\n" PLAN_HELP "\n"
    "Example: spirfft tune 4096 --batch 1000\n",
    tune};
