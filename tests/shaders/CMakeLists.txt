spirfft_add_test(emulated_f64 emulated_f64.c binary64.c runner.c LABELS precision)
spirfft_add_test(shader_arithmetic arithmetic.c runner.c LABELS precision
                 ENVIRONMENT GALLIVM_PERF=nopt)
spirfft_add_test(portable_hooks hooks.c ENVIRONMENT GALLIVM_PERF=nopt)
