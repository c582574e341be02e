/* Runs one trial, to reproduce a failure or to look at a plan. */
#include "tests/support/oracle.h"

#include <stdlib.h>
#include <string.h>

static int print_usage(void)
{
    fputs("usage: try [--no-layer] [--explain] [--glsl] KEY=VALUE...\n", stderr);
    trial_print_keys(stderr);
    return 2;
}

static void print_plan(const trial *test, bool with_glsl)
{
    spirfft_plan *plan = NULL;
    if (trial_plan(test, &plan, NULL))
        return; /* the trial will say why */
    puts(spirfft_plan_explain(plan));
    for (int direction = 0; direction <= SPIRFFT_PREPARE_FILTER && with_glsl; direction++) {
        const char *glsl;
        for (uint32_t i = 0; (glsl = spirfft_plan_glsl(plan, direction, i)); i++)
            puts(glsl);
    }
    fflush(stdout);
    spirfft_plan_destroy(plan);
}

int main(int argc, char **argv)
{
    trial test = TRIAL();
    bool explain = false;
    bool glsl = false;
    for (int i = 1; i < argc; i++) {
        if (strcmp(argv[i], "--no-layer") == 0)
            do_without_validation_layer();
        else if (strcmp(argv[i], "--explain") == 0)
            explain = true;
        else if (strcmp(argv[i], "--glsl") == 0)
            glsl = true;
        else if (!trial_parse(argv[i], &test))
            return print_usage();
    }
    if (test.config.rank == 0)
        return print_usage();
    if (explain || glsl)
        print_plan(&test, glsl);

    verdict verdicts[2];
    bool passed = trial_passes(&test, verdicts);
    for (int i = 0; i < 2; i++) {
        if (verdicts[i].bound > 0)
            printf("%s: error %.3g, bound %.3g, %.2f times FFTW's\n",
                   test.config.convolution ? "convolve"
                   : i == 0                ? "forward"
                                           : "inverse",
                   verdicts[i].error, verdicts[i].bound, verdicts[i].ratio);
    }
    return finish_tests(!passed);
}
