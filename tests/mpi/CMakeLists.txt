find_package(MPI REQUIRED COMPONENTS C)
find_library(FFTW_MPI_LIBRARY fftw3l_mpi REQUIRED)

add_executable(test_mpi main.c refusals.c transforms.c)
set_target_properties(test_mpi PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
target_link_libraries(test_mpi PRIVATE spirfft_mpi ${FFTW_MPI_LIBRARY} test_support)

foreach(ranks 1 2 3 4)
  spirfft_add_command_test(mpi_${ranks} ENVIRONMENT ${mpi_environment}
                           COMMAND ${MPIEXEC_EXECUTABLE} -n ${ranks} $<TARGET_FILE:test_mpi>)
endforeach()
spirfft_add_command_test(mpi_bench ENVIRONMENT ${mpi_environment}
                         COMMAND ${MPIEXEC_EXECUTABLE} -n 2 $<TARGET_FILE:spirfft-mpi-bench> 6)
