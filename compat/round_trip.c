/* fftw-round-trip [LARGEST]: times fftw_execute in FFTW, on one core, and in spirfft's libraries,
 * transfers included, for complex lengths from 2^8 to 2^LARGEST. The default is 2^22.
 *
 * The libraries have the same symbols, so all are loaded at run time. */
#include <dlfcn.h>
#include <fftw3.h>
#include <math.h>
#include <stdbool.h>
#include <stdlib.h>
#include <time.h>

#define PLANNING_SECONDS 0.2
#define TIMING_SECONDS 0.05

typedef struct library {
    void (*set_timelimit)(double seconds);
    void *(*plan_dft_1d)(int length, void *in, void *out, int sign, unsigned flags);
    void (*execute)(void *plan);
    void (*destroy_plan)(void *plan);
} library;

static void *need(void *pointer, const char *what)
{
    if (pointer)
        return pointer;
    const char *cause = dlerror();
    fprintf(stderr, "fftw-round-trip: %s\n", cause ? cause : what);
    exit(EXIT_FAILURE);
}

static void *symbol(void *handle, bool single, const char *name)
{
    char full[64];
    snprintf(full, sizeof full, "fftw%s_%s", single ? "f" : "", name);
    return need(dlsym(handle, full), full);
}

static library load(const char *stem, bool single)
{
    char file[64];
    snprintf(file, sizeof file, "lib%s%s.so.3", stem, single ? "f" : "");
    void *handle = need(dlopen(file, RTLD_NOW), file);
    return (library){symbol(handle, single, "set_timelimit"), symbol(handle, single, "plan_dft_1d"),
                     symbol(handle, single, "execute"), symbol(handle, single, "destroy_plan")};
}

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static void fill(void *data, size_t reals, bool single)
{
    for (size_t i = 0; i < reals; i++) {
        double value = (double)(i * i % 1021) / 1024 - 0.5;
        if (single)
            ((float *)data)[i] = (float)value;
        else
            ((double *)data)[i] = value;
    }
}

static double difference(const void *expected, const void *found, size_t reals, bool single)
{
    double error = 0;
    double norm = 0;
    for (size_t i = 0; i < reals; i++) {
        double a = single ? ((const float *)expected)[i] : ((const double *)expected)[i];
        double b = single ? ((const float *)found)[i] : ((const double *)found)[i];
        error += (a - b) * (a - b);
        norm += a * a;
    }
    return sqrt(error / norm);
}

/* The best of at least three runs, in seconds. */
static double measure(const library *fft, int length, void *in, void *out, bool single)
{
    fft->set_timelimit(PLANNING_SECONDS);
    void *plan = need(fft->plan_dft_1d(length, in, out, FFTW_FORWARD, FFTW_MEASURE), "no plan");
    fill(in, 2 * (size_t)length, single);
    double best = INFINITY;
    double end = now() + TIMING_SECONDS;
    for (int run = 0; run < 3 || now() < end; run++) {
        double start = now();
        fft->execute(plan);
        best = fmin(best, now() - start);
    }
    fft->destroy_plan(plan);
    return best;
}

static bool compare(bool single, int largest)
{
    library theirs = load("fftw3", single);
    library ours = load("spirfft_fftw3", single);
    size_t bytes = 2 * sizeof(double) << largest;
    char *in = need(aligned_alloc(64, 3 * bytes), "out of memory");
    char *expected = in + bytes;
    char *found = in + 2 * bytes;
    bool right = true;
    for (int power = 8; power <= largest; power += 2) {
        double cpu = measure(&theirs, 1 << power, in, expected, single);
        double gpu = measure(&ours, 1 << power, in, found, single);
        double error = difference(expected, found, (size_t)2 << power, single);
        printf("%-9s  2^%-4d %11.1f %11.1f %8.3f %10.1e\n", single ? "float" : "double", power,
               1e6 * cpu, 1e6 * gpu, cpu / gpu, error);
        right = right && error < (single ? 1e-6 : 2e-15);
    }
    free(in);
    return right;
}

int main(int argc, char **argv)
{
    char *end = "";
    long largest = argc > 1 ? strtol(argv[1], &end, 10) : 22;
    if (argc > 2 || *end || largest < 8 || largest > 28) {
        fputs("usage: fftw-round-trip [LARGEST]    the largest power of two to time, 8 to 28\n",
              stderr);
        return 2;
    }
    puts("precision  length     fftw_us  spirfft_us  speedup difference");
    bool right = compare(true, (int)largest);
    if (compare(false, (int)largest) && right)
        return EXIT_SUCCESS;
    fputs("fftw-round-trip: the results differ\n", stderr);
    return EXIT_FAILURE;
}
