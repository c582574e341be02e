add_library(npy STATIC npy_header.c npy_values.c)
target_link_libraries(npy PUBLIC tools_common)

add_executable(spirfft-tool audit.c command.c devices.c explain.c fft.c main.c)
set_target_properties(spirfft-tool PROPERTIES OUTPUT_NAME spirfft)
target_link_libraries(spirfft-tool PRIVATE npy)
