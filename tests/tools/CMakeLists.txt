spirfft_add_test(bench_cases cases.c LIBRARIES bench_parts LABELS sanitize)
spirfft_add_test(bench_check check.c LIBRARIES bench_parts)
spirfft_add_test(tool_files files.c fuzz.c LIBRARIES bench_parts npy LABELS sanitize)

spirfft_add_test(cpp cpp.cpp c_complex.c)
target_compile_options(test_cpp PRIVATE -Wconversion -Wpedantic -O0)

foreach(name cli bench)
  spirfft_add_command_test(${name} ENVIRONMENT SPIRFFT_BUILD=${PROJECT_BINARY_DIR}
    COMMAND ${PROJECT_BINARY_DIR}/venv/bin/python -m pytest -q
            ${CMAKE_CURRENT_SOURCE_DIR}/test_${name}.py)
endforeach()
