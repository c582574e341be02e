function(add_program name)
  add_executable(${name} ${ARGN})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR})
endfunction()

# These tests see only what a user sees, so they do without the library's internals and, above
# all, without FFTW.
function(add_user_test name)
  add_program(test_${name} ${name}.c)
  target_link_libraries(test_${name} PRIVATE ${ARGN} PkgConfig::cmocka m)
  spirfft_add_command_test(${name} COMMAND test_${name})
endfunction()

add_program(test_agreement agreement.c)
target_link_libraries(test_agreement PRIVATE PkgConfig::cmocka m)

function(add_agreement_test name program)
  spirfft_add_command_test(${name} ${ARGN} COMMAND test_agreement $<TARGET_FILE:${program}_theirs>
                           $<TARGET_FILE:${program}_ours>)
endfunction()

# ---- FFTW ----

foreach(name fftw3 fftw3f)
  add_library(${name}_program OBJECT fftw_program.c)
  target_include_directories(${name}_program PRIVATE ${PROJECT_SOURCE_DIR})
  add_program(${name}_theirs $<TARGET_OBJECTS:${name}_program>)
  target_link_libraries(${name}_theirs PRIVATE ${name}_threads ${name})
  add_program(${name}_ours $<TARGET_OBJECTS:${name}_program>)
  target_link_libraries(${name}_ours PRIVATE spirfft::${name})
  add_agreement_test(${name}_agreement ${name})
  add_agreement_test(${name}_agreement_long ${name} LABELS long ENVIRONMENT RANDOM_PROBLEMS=400)
endforeach()
target_compile_definitions(fftw3f_program PRIVATE SINGLE)

add_user_test(fftw_behaviour spirfft::fftw3 Threads::Threads)
spirfft_add_command_test(
  fftw_exports COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/fftw_exports.sh ${FFTW_INCLUDE_DIR}/fftw3.h
  $<TARGET_FILE:spirfft_fftw3> $<TARGET_FILE:spirfft_fftw3f>)
spirfft_add_command_test(fftw_preload COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/fftw_preload.sh
                         $<TARGET_FILE:spirfft_fftw3f>)

# ---- VkFFT ----

add_library(vulkan_host STATIC vulkan_host.c)
target_include_directories(vulkan_host PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(vulkan_host PUBLIC Vulkan::Vulkan m)

foreach(build theirs ours)
  add_program(vkfft_${build} vkfft_program.cpp)
  target_compile_features(vkfft_${build} PRIVATE cxx_std_20)
  target_compile_definitions(vkfft_${build} PRIVATE VKFFT_BACKEND=0)
  target_compile_options(vkfft_${build} PRIVATE -Wno-missing-field-initializers -O0)
  target_link_libraries(vkfft_${build} PRIVATE vulkan_host ${spirfft_dependencies})
endforeach()
target_link_libraries(vkfft_ours PRIVATE spirfft::vkfft)
target_compile_options(vkfft_theirs PRIVATE -w -include ${CMAKE_CURRENT_SOURCE_DIR}/vkfft_on_glslang12.hpp)
set_target_properties(vkfft_theirs PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
add_agreement_test(vkfft_agreement vkfft)

add_user_test(vkfft_behaviour spirfft::vkfft vulkan_host)
target_compile_options(test_vkfft_behaviour PRIVATE -Wconversion)
