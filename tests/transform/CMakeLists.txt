add_executable(try try.c)
set_target_properties(try PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
target_link_libraries(try PRIVATE test_support)

spirfft_add_test(sweep sweep.c generate.c LABELS long
                 ARGS lengths 1 4096 --threads=0
                      "precision=f32 flags=forward_only" "precision=f64 flags=forward_only")
