cmake_minimum_required(VERSION 3.21)

# The header is the one place that holds the version.
file(STRINGS include/spirfft/spirfft.h version_line REGEX "define SPIRFFT_VERSION ")
string(REGEX MATCH "[0-9.]+" version "${version_line}")

# C++ is for glslang's runtime library, and for the tests of the C++ headers.
project(spirfft VERSION ${version} LANGUAGES C CXX
        DESCRIPTION "Fast Fourier transforms on any Vulkan GPU")

option(SPIRFFT_TESTS "Build the tests, which need cmocka and FFTW" OFF)
option(SPIRFFT_SANITIZE "Build everything with AddressSanitizer and UBSan" OFF)
option(SPIRFFT_WERROR "Make warnings errors" ${SPIRFFT_TESTS})

include(GNUInstallDirs)
include(cmake/Compiler.cmake)
include(cmake/Library.cmake)
include(cmake/Install.cmake)

if(SPIRFFT_TESTS)
  enable_testing()
  include(cmake/Testing.cmake)
endif()

add_subdirectory(python)
if(SKBUILD) # a wheel holds the shared library alone
  return()
endif()

add_subdirectory(tools)
add_subdirectory(samples)
add_subdirectory(compat)
add_subdirectory(mpi)
if(SPIRFFT_TESTS)
  add_subdirectory(tests)
endif()
