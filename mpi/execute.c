/* Walks a plan's route. Transforms need the box on the device and exchanges need it on the host,
 * as MPI cannot reach Vulkan's memory; it is staged wherever the next step differs. */
#include "mpi/agree.h"
#include "mpi/plan.h"

#include <inttypes.h>

#define REFUSE(...) fail(error, SPIRFFT_ERROR_INVALID_ARGUMENT, __VA_ARGS__)

/* Where a box lies. Both are NULL only if it is empty. */
typedef struct place {
    spirfft_view device;
    void *host;
    uint64_t room; /* in a place that the caller gave */
} place;

typedef struct walk {
    spirfft_mpi_plan *plan;
    spirfft_direction direction;
    place data, output;
    double clock;
    spirfft_error *error;
} walk;

/* Adds the time since the last call to `account`. */
static spirfft_status charge(walk *run, double *account, spirfft_status status)
{
    double now = MPI_Wtime();
    *account += now - run->clock;
    run->clock = now;
    return status;
}

static spirfft_status agree(walk *run, spirfft_status status)
{
    return charge(run, &run->plan->latest.exchange,
                  agree_on_status(run->plan->grid, status, run->error));
}

/* Work memory that does not hold the data. */
static place spare_on_device(const walk *run)
{
    spirfft_buffer *const *pair = run->plan->device;
    return (place){.device = {pair[run->data.device.buffer == pair[0]], 0}};
}

static place spare_on_host(const walk *run)
{
    void *const *pair = run->plan->host;
    return (place){.host = pair[run->data.host == pair[0]]};
}

/* Does nothing if the data are on that side already. */
static spirfft_status stage(walk *run, place to, uint64_t bytes)
{
    place from = run->data;
    if (bytes == 0 || !from.host == !to.host)
        return SPIRFFT_OK;
    run->data = to;
    spirfft_status status = to.host ? spirfft_buffer_read(from.device.buffer, from.device.offset,
                                                          to.host, bytes, run->error)
                                    : spirfft_buffer_write(to.device.buffer, to.device.offset,
                                                           from.host, bytes, run->error);
    return charge(run, &run->plan->latest.staging, status);
}

static spirfft_status transform(walk *run, const spirfft_plan *local, uint64_t bytes, bool last)
{
    if (bytes == 0)
        return SPIRFFT_OK;
    TRY(stage(run, spare_on_device(run), bytes));
    spirfft_view input = run->data.device;
    spirfft_buffer *output = run->output.device.buffer;
    if (last && output && output != input.buffer)
        run->data = run->output;
    else
        run->data = spare_on_device(run);
    spirfft_run job =
        SPIRFFT_RUN(.direction = run->direction, .input = input, .output = run->data.device);
    return charge(run, &run->plan->latest.transform, spirfft_execute(local, &job, run->error));
}

/* `status` is that of this rank's work since the last exchange. */
static spirfft_status redistribute(walk *run, spirfft_status status, const exchange *swap,
                                   uint64_t bytes, bool last)
{
    if (status == SPIRFFT_OK)
        status = stage(run, spare_on_host(run), bytes);
    TRY(agree(run, status));
    const void *input = run->data.host;
    run->data = last && run->output.host ? run->output : spare_on_host(run);
    return charge(run, &run->plan->latest.exchange,
                  exchange_run(swap, run->direction, input, run->data.host, run->error));
}

static spirfft_status deliver(walk *run, uint64_t bytes)
{
    /* A lone rank's transform of a buffer into itself ended in work memory. */
    if (run->output.device.buffer && run->data.device.buffer != run->output.device.buffer)
        TRY(stage(run, spare_on_host(run), bytes));
    return stage(run, run->output, bytes);
}

static spirfft_status check_place(const char *name, place where, uint64_t bytes,
                                  spirfft_error *error)
{
    if (bytes != 0 && !where.host && !where.device.buffer)
        return REFUSE("%s is NULL, but this rank's box has %" PRIu64 " bytes", name, bytes);
    if (where.room < bytes)
        return REFUSE("%s has room for %" PRIu64 " bytes, but this rank's box has %" PRIu64, name,
                      where.room, bytes);
    return SPIRFFT_OK;
}

/* This rank's bytes after so many steps in the walk's direction. */
static uint64_t bytes_after(const walk *run, uint32_t steps)
{
    uint32_t count = run->plan->way.step_count;
    return run->plan->boxes[run->direction == SPIRFFT_FORWARD ? steps : count - steps].bytes;
}

static spirfft_status check_arguments(const walk *run, spirfft_error *error)
{
    if (run->direction != SPIRFFT_FORWARD && run->direction != SPIRFFT_INVERSE)
        return REFUSE("direction is %d; use SPIRFFT_FORWARD or SPIRFFT_INVERSE",
                      (int)run->direction);
    TRY(check_place("input", run->data, bytes_after(run, 0), error));
    return check_place("output", run->output, bytes_after(run, run->plan->way.step_count), error);
}

static spirfft_status execute(spirfft_mpi_plan *plan, spirfft_direction direction, place input,
                              place output, spirfft_error *error)
{
    REQUIRE(plan, "plan", error);
    spirfft_error unwanted;
    walk run = {plan, direction, input, output, MPI_Wtime(), error ? error : &unwanted};
    plan->latest = (seconds){0};
    TRY(agree(&run, check_arguments(&run, run.error)));
    TRY(charge(&run, &plan->latest.exchange,
               agree_on_value(plan->grid, "direction", direction, error)));

    /* Transforms and exchanges alternate, so a rank's failure is known to all by the next step. */
    spirfft_status status = SPIRFFT_OK;
    uint32_t count = plan->way.step_count;
    for (uint32_t done = 0; done < count; done++) {
        uint32_t step = direction == SPIRFFT_FORWARD ? done : count - 1 - done;
        uint64_t bytes = bytes_after(&run, done);
        bool last = done == count - 1;
        if (plan->way.transformed[step])
            status = transform(&run, plan->transforms[step], bytes, last);
        else
            TRY(redistribute(&run, status, &plan->exchanges[step], bytes, last));
    }
    if (status == SPIRFFT_OK)
        status = deliver(&run, bytes_after(&run, count));
    return agree(&run, status);
}

static place place_of_view(spirfft_view view)
{
    uint64_t size = view.buffer ? spirfft_buffer_size(view.buffer) : 0;
    return (place){.device = view, .room = size > view.offset ? size - view.offset : 0};
}

spirfft_status spirfft_mpi_execute(spirfft_mpi_plan *plan, spirfft_direction direction,
                                   spirfft_view input, spirfft_view output, spirfft_error *error)
{
    return execute(plan, direction, place_of_view(input), place_of_view(output), error);
}

spirfft_status spirfft_mpi_execute_host(spirfft_mpi_plan *plan, spirfft_direction direction,
                                        const void *input, size_t input_bytes, void *output,
                                        size_t output_bytes, spirfft_error *error)
{
    return execute(plan, direction, (place){.host = (void *)input, .room = input_bytes},
                   (place){.host = output, .room = output_bytes}, error);
}
