add_executable(try try.c)
set_target_properties(try PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
target_link_libraries(try PRIVATE test_support)

spirfft_add_test(sweep sweep.c LABELS long
                 ARGS lengths 1 4096 --threads=0
                      "precision=f32 flags=forward_only" "precision=f64 flags=forward_only")

foreach(name complex real layouts convolution hooks pitfalls)
  spirfft_add_test(${name} ${name}.c)
endforeach()
spirfft_add_test(planner planner.c LABELS sanitize)
spirfft_add_test(relays relays.c ENVIRONMENT LP_NUM_THREADS=1)
