# A project of someone else's, in plain C. test_installed.py copies a sample next to it.
cmake_minimum_required(VERSION 3.21)
project(consumer C)

find_package(spirfft 0.1 REQUIRED COMPONENTS ${components})
if(NOT EXISTS ${spirfft_SHADER_DIR}/spirfft/arithmetic.glsl)
  message(FATAL_ERROR "The shaders are not in ${spirfft_SHADER_DIR}")
endif()

add_executable(poisson poisson.c)
target_link_libraries(poisson PRIVATE ${library} m)
