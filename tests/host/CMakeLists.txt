# These need no device.
spirfft_add_test(math math.c LABELS sanitize)
spirfft_add_test(config config.c LABELS sanitize)
spirfft_add_test(problem problem.c LABELS sanitize)
spirfft_add_test(support_code support.c)
