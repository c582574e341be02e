/* A sequence gives the bits that its steps give when they are called one by one. */
#include "tests/runtime/spy.h"
#include "tests/solver/numbers.h"

enum { LENGTH = 80, BATCH = 3, COUNT = LENGTH * BATCH, REPLAYS = 3 };

/* With descriptors, the validation layer can see a missing barrier. */
static const setting where = {SPIRFFT_F32, SPIRFFT_FEATURE_ADDRESSES};

typedef struct solver {
    spirfft_plan *plan;
    spirfft_matrix *matrix;
    spirfft_expression *norm, *rescale;
} solver;

typedef struct fields {
    numbers a, b, norms;
} fields;

static solver make_solver(void)
{
    solver made;
    spirfft_context *gpu = gpu_for(where);
    spirfft_config transform =
        SPIRFFT_CONFIG(.rank = 1, .shape = {LENGTH}, .batch = BATCH, .flags = SPIRFFT_FORWARD_ONLY,
                       .forward_hooks = {"vec2 add(sf_point at, vec2 z) { return z + shift; }",
                                         .load = "add"},
                       .hook_constants = "float shift;");
    assert_ok(spirfft_plan_create(gpu, &transform, &made.plan, &error));

    /* Row 0 is long enough to need partial sums. */
    int32_t row_pointers[LENGTH + 1] = {0}, columns[2 * LENGTH - 1];
    float values[COUNT_OF(columns)];
    for (int32_t i = 0; i < (int32_t)COUNT_OF(columns); i++) {
        row_pointers[i % LENGTH + 1] = LENGTH + i % LENGTH;
        columns[i] = 7 * i % LENGTH;
        values[i] = (float)(i % 5 + 1);
    }
    spirfft_matrix_config csr =
        SPIRFFT_MATRIX_CONFIG(.rows = LENGTH, .columns = LENGTH, .nonzeros = COUNT_OF(columns),
                              .row_pointers = row_pointers, .column_indices = columns,
                              .values = values, .value_element = SPIRFFT_REAL);
    assert_ok(spirfft_matrix_create(gpu, &csr, &made.matrix, &error));

    spirfft_expression_config norm =
        SPIRFFT_EXPRESSION_CONFIG(.length = LENGTH, .batch = BATCH, .operands = {{.name = "z"}},
                                  .expression = "z", .reduction = SPIRFFT_REDUCE_NORM);
    spirfft_expression_config rescale =
        SPIRFFT_EXPRESSION_CONFIG(.length = LENGTH, .batch = BATCH,
                                  .operands = {{"z", .written = true},
                                               {"norm", SPIRFFT_REAL, SPIRFFT_EXTENT_BATCH}},
                                  .constants = "float wanted;", .expression = "z *= wanted / norm");
    assert_ok(spirfft_expression_create(gpu, &norm, &made.norm, &error));
    assert_ok(spirfft_expression_create(gpu, &rescale, &made.rescale, &error));
    return made;
}

static fields make_fields(void)
{
    rng source = {1};
    fields made;
    made.a = random_numbers(where, SPIRFFT_COMPLEX, COUNT, &source);
    made.b = random_numbers(where, SPIRFFT_COMPLEX, COUNT, &source);
    made.norms = random_numbers(where, SPIRFFT_REAL, BATCH, &source);
    return made;
}

/* Adds the steps to the sequence, or with none, runs them. Their scalars then change. */
static void take_steps(const solver *parts, const fields *on, spirfft_sequence *sequence)
{
    static float shift, wanted, beta[2];
    shift = 0.25f, wanted = 2, beta[1] = 0.5f;
    spirfft_run run = SPIRFFT_RUN(.input = on->a.view, .output = on->b.view,
                                  .hook_constants = &shift, .hook_constant_bytes = sizeof shift);
    spirfft_product product =
        SPIRFFT_PRODUCT(.x = on->b.view, .y = on->a.view, .batch = BATCH, .beta = beta);
    spirfft_evaluation norm =
        SPIRFFT_EVALUATION(.operands = {on->a.view}, .result = on->norms.view);
    spirfft_evaluation rescale =
        SPIRFFT_EVALUATION(.operands = {on->a.view, on->norms.view}, .constants = &wanted,
                           .constant_bytes = sizeof wanted);
    if (sequence)
        assert_ok(spirfft_sequence_add_transform(sequence, parts->plan, &run, &error) ||
                  spirfft_sequence_add_product(sequence, parts->matrix, &product, &error) ||
                  spirfft_sequence_add_evaluation(sequence, parts->norm, &norm, &error) ||
                  spirfft_sequence_add_evaluation(sequence, parts->rescale, &rescale, &error));
    else
        assert_ok(spirfft_execute(parts->plan, &run, &error) ||
                  spirfft_multiply(parts->matrix, &product, &error) ||
                  spirfft_evaluate(parts->norm, &norm, &error) ||
                  spirfft_evaluate(parts->rescale, &rescale, &error));
    shift = wanted = beta[1] = 99;
}

static void assert_same(fields *replayed, fields *called)
{
    download(&replayed->a);
    download(&called->a);
    assert_memory_equal(replayed->a.bytes, called->a.bytes, COUNT * called->a.size);
    double squares = 0;
    for (size_t i = 0; i < COUNT; i++)
        squares += magnitude(times(number_at(&called->a, i), number_at(&called->a, i)));
    assert_true(squares > 4 * BATCH - 1e-4 && squares < 4 * BATCH + 1e-4);
}

static void free_fields(fields *on)
{
    free_numbers(&on->a);
    free_numbers(&on->b);
    free_numbers(&on->norms);
}

static void replay_in_one_submission(spirfft_sequence *sequence)
{
    long before = spy.submissions;
    assert_ok(spirfft_sequence_run(sequence, &error));
    assert_int_equal(spy.submissions - before, 1);
}

TEST(a_sequence_replays_grows_and_survives_refusals)
{
    spy_on_queue(gpu_for(where));
    solver parts = make_solver();
    fields replayed = make_fields(), called = make_fields();
    spirfft_sequence *sequence;
    assert_ok(spirfft_sequence_create(gpu_for(where), &sequence, &error));
    assert_ok(spirfft_sequence_run(sequence, &error));

    take_steps(&parts, &replayed, sequence);
    for (int i = 0; i < REPLAYS; i++) {
        take_steps(&parts, &called, NULL);
        replay_in_one_submission(sequence);
        assert_same(&replayed, &called);
    }

    assert_fails(
        spirfft_sequence_add_transform(sequence, parts.plan, &SPIRFFT_RUN(.batch = 1), &error),
        SPIRFFT_ERROR_INVALID_ARGUMENT, "");
    assert_fails(spirfft_sequence_add_transform(sequence, NULL, &SPIRFFT_RUN(.batch = 1), &error),
                 SPIRFFT_ERROR_INVALID_ARGUMENT, "plan");
    assert_fails(
        spirfft_sequence_add_product(sequence, parts.matrix, &SPIRFFT_PRODUCT(.batch = 1), &error),
        SPIRFFT_ERROR_INVALID_ARGUMENT, "x.buffer");
    take_steps(&parts, &replayed, sequence);
    take_steps(&parts, &called, NULL);
    take_steps(&parts, &called, NULL);
    replay_in_one_submission(sequence);
    assert_same(&replayed, &called);

    spirfft_sequence_destroy(sequence);
    spirfft_plan_destroy(parts.plan);
    spirfft_matrix_destroy(parts.matrix);
    spirfft_expression_destroy(parts.norm);
    spirfft_expression_destroy(parts.rescale);
    free_fields(&replayed);
    free_fields(&called);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sequence_replays_grows_and_survives_refusals),
    };
    return finish_tests(cmocka_run_group_tests(tests, NULL, NULL));
}
