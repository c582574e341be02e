/* What libspirfft_fftw3 promises beyond agreeing with FFTW. */
#include <fftw3.h>
#include <limits.h>
#include <math.h>
#include <pthread.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cmocka.h>

fftw_plan fftw_copy_plan(fftw_plan plan); /* NOLINT(readability-redundant-declaration): in 3.3.11 */

enum { LENGTH = 4, THREADS = 4, ROUNDS = 20 };

/* 1, 2, 3, 4 has the half-complex spectrum 10, -2, -2, 2. */
static const double signal_values[LENGTH] = {1, 2, 3, 4};
static const double spectrum_values[LENGTH] = {10, -2, -2, 2};

static fftw_plan plan_in_place(double *data, int stride, unsigned flags)
{
    return fftw_plan_many_r2r(1, (int[]){LENGTH}, 1, data, NULL, stride, 0, data, NULL, stride, 0,
                              (fftw_r2r_kind[]){FFTW_R2HC}, flags);
}

static bool transforms(fftw_plan plan, double *data, int stride, double scale)
{
    for (int i = 0; i < LENGTH; i++)
        data[i * stride] = scale * signal_values[i];
    fftw_execute_r2r(plan, data, data);
    for (int i = 0; i < LENGTH; i++)
        if (!(fabs(data[i * stride] / scale - spectrum_values[i]) < 1e-14))
            return false;
    return true;
}

static void planning_keeps_the_arrays_under_any_flag(void **state)
{
    (void)state;
    const unsigned flags[] = {FFTW_MEASURE, FFTW_EXHAUSTIVE, FFTW_WISDOM_ONLY};
    for (size_t i = 0; i < sizeof flags / sizeof *flags; i++) {
        double data[LENGTH] = {1, 2, 3, 4};
        fftw_plan plan = plan_in_place(data, 1, flags[i]);
        assert_memory_equal(data, signal_values, sizeof data);
        assert_true(plan && transforms(plan, data, 1, 1));
        fftw_destroy_plan(plan);
    }
}

static void a_copy_outlives_its_plan_and_cleanup(void **state)
{
    (void)state;
    double data[LENGTH];
    fftw_plan plan = plan_in_place(data, 1, FFTW_ESTIMATE);
    fftw_plan copy = fftw_copy_plan(plan);
    fftw_destroy_plan(plan);
    fftw_cleanup();
    assert_true(transforms(copy, data, 1, 1));

    char *account = fftw_sprint_plan(copy);
    assert_non_null(strstr(account, "(spirfft-staged\n"));
    free(account);
    assert_true(fftw_estimate_cost(copy) == 2.5 * LENGTH * 2);
    fftw_destroy_plan(copy);
}

static double columns[LENGTH][THREADS];

static void *transform_a_column(void *column)
{
    fftw_plan plan = plan_in_place(column, THREADS, FFTW_ESTIMATE);
    bool right = plan != NULL;
    for (int round = 1; right && round <= ROUNDS; round++)
        right = transforms(plan, column, THREADS, round);
    fftw_destroy_plan(plan);
    return right ? column : NULL;
}

static void threads_plan_and_run_on_interleaved_columns(void **state)
{
    (void)state;
    fftw_cleanup();
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, transform_a_column, &columns[0][i]), 0);
    for (int i = 0; i < THREADS; i++) {
        void *result = NULL;
        pthread_join(threads[i], &result);
        assert_non_null(result);
    }
}

static void a_forked_child_gets_nans_and_no_plan(void **state)
{
    (void)state;
    double data[LENGTH] = {0};
    fftw_plan plan = plan_in_place(data, 1, FFTW_ESTIMATE);
    pid_t child = fork();
    if (child == 0) {
        alarm(20);
        fftw_execute(plan);
        fftw_destroy_plan(plan);
        _exit(!(isnan(data[0]) && isnan(data[LENGTH - 1]) && !plan_in_place(data, 1, 0)));
    }
    int status = -1;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
    assert_true(transforms(plan, data, 1, 1));
    fftw_destroy_plan(plan);
}

static void impossible_problems_get_no_plan(void **state)
{
    (void)state;
    assert_null(fftw_plan_dft_3d(INT_MAX, INT_MAX, INT_MAX, NULL, NULL, FFTW_FORWARD, 0));
    fftw_iodim64 too_long = {(ptrdiff_t)1 << 40, 1, 1};
    assert_null(fftw_plan_guru64_dft(1, &too_long, 0, NULL, NULL, NULL, FFTW_FORWARD, 0));
    assert_null(fftw_plan_r2r_1d(4, NULL, NULL, (fftw_r2r_kind)11, 0));
    assert_null(fftw_alloc_complex(SIZE_MAX / 8));
}

static void assert_wisdom(const char *expected)
{
    char *text = fftw_export_wisdom_to_string();
    assert_string_equal(text, expected);
    free(text);
}

static void wisdom_survives_loading_and_saving(void **state)
{
    (void)state;
    const char *learned = "(fftw-3.3.10 fftw_wisdom #x1\n  (fftw_codelet_n1_4 0 #x2)\n)\n";
    assert_true(fftw_import_wisdom_from_string(learned));
    assert_false(fftw_import_wisdom_from_string("(fftw-3.3.10 fftw_wisdom (cut short)"));
    assert_false(fftw_import_wisdom_from_string("(fftw-3.3.10 fftwf_wisdom)"));
    assert_false(fftw_import_wisdom_from_string(""));

    char path[] = "wisdom-XXXXXX";
    assert_int_equal(close(mkstemp(path)), 0);
    assert_true(fftw_export_wisdom_to_filename(path));
    fftw_forget_wisdom();
    assert_wisdom("(spirfft fftw_wisdom)\n");
    assert_true(fftw_import_wisdom_from_filename(path));
    assert_int_equal(unlink(path), 0);
    assert_wisdom(learned);
    assert_false(fftw_export_wisdom_to_filename("."));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(planning_keeps_the_arrays_under_any_flag),
        cmocka_unit_test(a_copy_outlives_its_plan_and_cleanup),
        cmocka_unit_test(threads_plan_and_run_on_interleaved_columns),
        cmocka_unit_test(a_forked_child_gets_nans_and_no_plan),
        cmocka_unit_test(impossible_problems_get_no_plan),
        cmocka_unit_test(wisdom_survives_loading_and_saving),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    fftw_cleanup();
    return failures;
}
