find_package(MPI REQUIRED COMPONENTS C)
find_library(FFTW_MPI_LIBRARY fftw3l_mpi REQUIRED)

add_executable(test_mpi main.c refusals.c transforms.c)
set_target_properties(test_mpi PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
target_link_libraries(test_mpi PRIVATE spirfft_mpi ${FFTW_MPI_LIBRARY} test_support)

# Open MPI in a container: perhaps as root, with more ranks than cores, and with no network.
set(environment
    OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
    OMPI_MCA_rmaps_base_oversubscribe=1 OMPI_MCA_hwloc_base_binding_policy=none
    OMPI_MCA_mpi_yield_when_idle=1 OMPI_MCA_plm=isolated OMPI_MCA_oob_tcp_if_include=lo
    OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader OMPI_MCA_btl_vader_single_copy_mechanism=none
    MPIEXEC_TIMEOUT=600)
foreach(ranks 1 2 3 4)
  spirfft_add_command_test(mpi_${ranks} ENVIRONMENT ${environment}
                           COMMAND ${MPIEXEC_EXECUTABLE} -n ${ranks} $<TARGET_FILE:test_mpi>)
endforeach()
spirfft_add_command_test(mpi_bench ENVIRONMENT ${environment}
                         COMMAND ${MPIEXEC_EXECUTABLE} -n 2 $<TARGET_FILE:spirfft-mpi-bench> 6)
