# Configures SOURCE with an nvcc that is one release too old, chosen in each of the three ways.
cmake_minimum_required(VERSION 3.22)

set(folder "${CMAKE_CURRENT_BINARY_DIR}/old_nvcc")
set(nvcc "${folder}/bin/nvcc")
file(REMOVE_RECURSE "${folder}")
# It compiles nothing, so a build that goes on to use it fails.
file(WRITE "${nvcc}" [[#!/bin/sh
[ "$1" = --version ] && echo "Cuda compilation tools, release 12.3, V12.3.107"
]])
file(CHMOD "${nvcc}" PERMISSIONS OWNER_READ OWNER_EXECUTE)

# expect_no_cuda(ENVIRONMENT_SETTING [OPTION...])
function(expect_no_cuda setting)
  execute_process(
    COMMAND "${CMAKE_COMMAND}" -E env --unset=CUDACXX --unset=CUDA_HOME "${setting}"
      "${CMAKE_COMMAND}" -S "${SOURCE}" -B "${folder}/build" -G "${GENERATOR}"
      -DTUNEWRIGHT_TESTS=OFF -DTUNEWRIGHT_MPI=OFF -UTUNEWRIGHT_NVCC ${ARGN}
    ERROR_VARIABLE warnings OUTPUT_QUIET ECHO_ERROR_VARIABLE COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX REPLACE "[ \n]+" " " warnings "${warnings}")
  if(NOT warnings MATCHES "without CUDA: .*old_nvcc/bin/nvcc is from CUDA 12.3, .* 12.4 or later")
    message(SEND_ERROR "With ${setting} ${ARGN}, no warning gives the reason")
  endif()
  file(READ "${folder}/build/compile_commands.json" commands)
  if(NOT commands MATCHES "TUNEWRIGHT_HAS_CUDA=0" OR commands MATCHES "\\.cu\"")
    message(SEND_ERROR "With ${setting} ${ARGN}, the build still has CUDA")
  endif()
endfunction()

expect_no_cuda("PATH=${folder}/bin:$ENV{PATH}")
expect_no_cuda("CUDACXX=${nvcc} -allow-unsupported-compiler")
expect_no_cuda("CUDACXX=" "-DCMAKE_CUDA_COMPILER=${nvcc}")
