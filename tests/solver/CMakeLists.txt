spirfft_add_test(sparse sparse.c numbers.c)
spirfft_add_test(expressions expressions.c numbers.c)
spirfft_add_test(sequences sequences.c numbers.c LABELS sanitize)
spirfft_add_test(solver_refusals refusals.c numbers.c LABELS sanitize)
