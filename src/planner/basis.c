#include "src/planner/basis.h"

#include "base/util.h"
#include "src/planner/rewrite/rewrites.h"
#include "src/problem/user_array.h"

/* A reproducible plan is made for what every Vulkan device offers, and for a large batch. */
static const device_limits LEAST_DEVICE = {.max_shared_bytes = 16384, .max_threads = 128};
enum { REPRODUCIBLE_BATCH = 1 << 16 };

static void set_device(planner *planner, const device_limits *device)
{
    planner->limits = *device;
    planner->profile = device->profile;
    if (!device->profile) {
        profile *generic = ARENA_NEW(planner->memory, profile, 1);
        ENSURE(planner->memory, profile_open("generic", generic, NULL) == SPIRFFT_OK);
        planner->profile = generic;
        return;
    }
    planner->limits.max_threads = MIN(device->max_threads, (uint32_t)device->profile->max_threads);
    planner->limits.max_shared_bytes =
        MIN(device->max_shared_bytes, (uint32_t)device->profile->max_shared_bytes);
}

/* The type whose costs and radices the choices go by. Every operation on emulated doubles is a long
 * piece of code, and a reproducible plan must suit the devices that emulate them. */
static const number *model_type(const problem *task, const device_limits *device)
{
    bool reproducible = task->flags & SPIRFFT_REPRODUCIBLE;
    bool has_doubles = device->features & SPIRFFT_FEATURE_FLOAT64;
    if ((task->execution == SPIRFFT_F64 && reproducible) ||
        (task->execution == SPIRFFT_DOUBLE_DOUBLE && (reproducible || !has_doubles)))
        return number_of(SPIRFFT_F64_EMULATED);
    return number_of(task->execution);
}

/* ---- The batch ----
 *
 * Kernels take the batch as an argument, so a new batch compiles nothing unless the choices change
 * with it. They are therefore made for one batch in each class. Up to a few times the cache a
 * class is a doubling, and then there is one for all that is larger. */

enum { CACHES_TO_SATURATE = 4 };
static const double SATURATING_BYTES = 1 << 30;

/* What one item reads and writes. */
static double item_bytes(const problem *task)
{
    double input = (double)user_array_element_bytes(&task->input);
    double output = (double)user_array_element_bytes(&task->output);
    for (uint32_t axis = 0; axis < task->rank; axis++) {
        input *= (double)task->input.lengths[axis];
        output *= (double)task->output.lengths[axis];
    }
    return MAX(input + output, 1);
}

/* A batch of 1 has kernels of its own, which need no distance between items. */
static uint64_t batch_of_bytes(const problem *task, double bytes)
{
    return task->batch == 1 ? 1 : (uint64_t)MAX(bytes / item_bytes(task), 2);
}

uint64_t saturating_batch(const planner *planner)
{
    double past_cache = CACHES_TO_SATURATE * planner->profile->cache_bytes;
    return batch_of_bytes(planner->task, MAX(SATURATING_BYTES, past_cache));
}

static uint64_t batch_of_class(const planner *planner)
{
    const problem *task = planner->task;
    double bytes = item_bytes(task) * (double)task->batch;
    double top = CACHES_TO_SATURATE * planner->profile->cache_bytes;
    if (bytes > top)
        return saturating_batch(planner);
    while (top / 2 >= bytes)
        top /= 2;
    return batch_of_bytes(task, top);
}

/* Such an item is one tile, alone on its unit. Nothing then hides the selects that would let its
 * kernel serve both directions: on an H100 they cost 10000 points a sixth of their time. */
static bool fills_a_unit(const planner *planner)
{
    double points = 1, capacity = (double)tile_capacity(planner);
    for (uint32_t axis = 0; axis < planner->task->rank; axis++)
        points *= (double)planner->task->shape[axis];
    return points > capacity / 2 && points <= capacity;
}

planner *planner_create(arena *memory, const problem *problems, uint32_t count, uint32_t index,
                        const device_limits *device)
{
    problem *task = ARENA_NEW(memory, problem, 1);
    *task = problems[index];
    if (task->direction == SPIRFFT_PREPARE_FILTER)
        *task = filter_problem(&problems[index]);
    bool reproducible = task->flags & SPIRFFT_REPRODUCIBLE;
    planner *made = ARENA_NEW(memory, planner, 1);
    *made = (planner){
        .memory = memory,
        .task = task,
        .type = number_of(task->execution),
        .device = device,
        .model = model_type(task, device),
    };
    set_device(made, reproducible ? &LEAST_DEVICE : device);
    made->two_way =
        count == 2 && differ_by_swaps(&problems[0], &problems[1]) && !fills_a_unit(made);
    made->batch = reproducible ? REPRODUCIBLE_BATCH : batch_of_class(made);
    return made;
}
