spirfft_add_test(audit_shader shader.c LABELS sanitize)
