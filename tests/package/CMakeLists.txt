# Installs the build, and uses that copy as a user would.
spirfft_add_command_test(package ENVIRONMENT SPIRFFT_BUILD=${PROJECT_BINARY_DIR} ${mpi_environment}
  COMMAND ${PROJECT_BINARY_DIR}/venv/bin/python -m pytest -q ${CMAKE_CURRENT_SOURCE_DIR})
