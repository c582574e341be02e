# Each sample is built as samples/NAME in the build folder, against the public header alone.
function(spirfft_add_sample name)
  add_executable(sample_${name} ${name}.c ${ARGN})
  set_target_properties(sample_${name} PROPERTIES
    OUTPUT_NAME ${name} RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  target_link_libraries(sample_${name} PRIVATE spirfft::spirfft m)
endfunction()

spirfft_add_sample(bloom)
spirfft_add_sample(frames)
target_link_libraries(sample_frames PRIVATE Vulkan::Vulkan)
spirfft_add_sample(poisson)
spirfft_add_sample(schroedinger)
spirfft_add_sample(spectrogram wav.c)
spirfft_add_sample(vortex)

if(SPIRFFT_TESTS)
  spirfft_add_command_test(samples
    ENVIRONMENT SPIRFFT_SAMPLES=${CMAKE_CURRENT_BINARY_DIR}
    COMMAND ${PROJECT_BINARY_DIR}/venv/bin/python -m pytest -q ${CMAKE_CURRENT_SOURCE_DIR}/tests)
endif()
