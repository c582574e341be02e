#include "compat/fftw/device.h"

#include <pthread.h>
#include <stdatomic.h>
#include <unistd.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static spirfft_context *context;
static size_t users;
static _Atomic pid_t owner; /* the process that made the context, or 0 */

bool report(const char *cause)
{
    (void)fprintf(stderr, "spirfft (as " PREFIX "): %s\n", cause);
    return false;
}

/* The driver's threads do not survive fork, so a child that used the device would hang. */
static bool forked(void)
{
    pid_t process = owner;
    return process != 0 && process != getpid();
}

static bool report_fork(void)
{
    return report("the device cannot be used after fork; fork before the first plan");
}

static spirfft_context *acquire(spirfft_error *error)
{
    pthread_mutex_lock(&lock);
    if (!context && spirfft_context_create(NULL, &context, error) == SPIRFFT_OK)
        owner = getpid();
    spirfft_context *shared = context;
    users += shared != NULL;
    pthread_mutex_unlock(&lock);
    return shared;
}

static void release(void)
{
    pthread_mutex_lock(&lock);
    users--;
    pthread_mutex_unlock(&lock);
}

bool trip_create(spirfft_config config, spirfft_direction direction, trip *made)
{
    if (forked())
        return report_fork();
    spirfft_error error;
    spirfft_context *shared = acquire(&error);
    if (!shared)
        return report(error.message);

    config.precision = PRECISION;
    config.flags = direction == SPIRFFT_FORWARD ? SPIRFFT_FORWARD_ONLY : SPIRFFT_INVERSE_ONLY;
    spirfft_plan *plan = NULL;
    spirfft_plan_info info = {.struct_size = sizeof info};
    if (spirfft_plan_create(shared, &config, &plan, &error) ||
        spirfft_plan_get_info(plan, direction, &info, &error)) {
        spirfft_plan_destroy(plan);
        release();
        return report(error.message);
    }
    *made = (trip){plan, direction, (size_t)info.input_bytes, (size_t)info.output_bytes};
    return true;
}

bool trip_run(const trip *self, const real *input, real *output)
{
    if (forked())
        return report_fork();
    spirfft_error error;
    if (spirfft_execute_host(self->plan, self->direction, input, self->input_bytes, output,
                             self->output_bytes, &error))
        return report(error.message);
    return true;
}

void trip_destroy(trip *self)
{
    if (forked())
        return;
    spirfft_plan_destroy(self->plan);
    release();
}

void X(cleanup)(void)
{
    if (forked())
        return;
    X(forget_wisdom)();
    pthread_mutex_lock(&lock);
    if (users == 0) {
        spirfft_context_destroy(context);
        context = NULL;
        owner = 0;
    }
    pthread_mutex_unlock(&lock);
}
