# Compiles each example's default variant, and its program, with NVCC.
cmake_minimum_required(VERSION 3.22)

set(folder "${CMAKE_CURRENT_BINARY_DIR}/examples")
file(REMOVE_RECURSE "${folder}")
file(MAKE_DIRECTORY "${folder}")
set(ENV{CUDACXX} "${NVCC}")

file(GLOB specs "${SOURCE}/examples/*/*.yaml")
execute_process(
  COMMAND "${TUNEWRIGHT}" export --spec ${specs} -o tunings.hpp --object variants.o
  WORKING_DIRECTORY "${folder}" COMMAND_ERROR_IS_FATAL ANY)

file(GLOB programs "${SOURCE}/examples/*/main.cu" "${SOURCE}/examples/*/main.cpp")
foreach(program IN LISTS programs)
  cmake_path(REPLACE_FILENAME program include OUTPUT_VARIABLE own_headers)
  execute_process(
    COMMAND "${NVCC}" -std=c++17 -arch=sm_90 -Werror=all-warnings -I. "-I${own_headers}"
      -c "${program}" -o main.o
    WORKING_DIRECTORY "${folder}" COMMAND_ECHO STDOUT COMMAND_ERROR_IS_FATAL ANY)
endforeach()
