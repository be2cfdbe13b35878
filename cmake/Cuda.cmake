# Enables CUDA where a recent enough toolkit is found, and sets TUNEWRIGHT_HAS_CUDA.

set(TUNEWRIGHT_OLDEST_CUDA 12.4)
set(TUNEWRIGHT_CCCL "" CACHE PATH "The folder holding cub/ of a CCCL to use in place of the toolkit's")

# Sets `result` to the CUB_VERSION of the CCCL in `folder`, such as 300500.
function(tunewright_read_cub_version result folder)
  if(NOT EXISTS "${folder}/cub/version.cuh")
    message(FATAL_ERROR "${folder} is not a CCCL: it has no cub/version.cuh. "
      "From CCCL 3 on, the folder is PREFIX/include/cccl.")
  endif()
  file(STRINGS "${folder}/cub/version.cuh" line REGEX "^#define CUB_VERSION ")
  string(REGEX MATCH "[0-9]+" version "${line}")
  set(${result} ${version} PARENT_SCOPE)
endfunction()

# Sets `result` to the release of an nvcc, such as 12.9. It is empty for any other compiler.
function(tunewright_read_nvcc_release result compiler)
  execute_process(COMMAND ${compiler} --version OUTPUT_VARIABLE text ERROR_QUIET)
  string(REGEX MATCH "Cuda compilation tools, release ([0-9]+\\.[0-9]+)" line "${text}")
  set(${result} "${CMAKE_MATCH_1}" PARENT_SCOPE)
endfunction()

set(TUNEWRIGHT_HAS_CUDA OFF)
unset(TUNEWRIGHT_CUDA_BIN CACHE)
if(TUNEWRIGHT_CUDA)
  find_program(TUNEWRIGHT_NVCC nvcc HINTS ENV CUDA_HOME
    PATHS /usr/local/cuda "${PROJECT_SOURCE_DIR}/build/tools/cuda" PATH_SUFFIXES bin)
  if(CMAKE_CUDA_COMPILER)
    set(cuda_compiler "${CMAKE_CUDA_COMPILER}")
  elseif(NOT "$ENV{CUDACXX}" STREQUAL "")
    get_filename_component(cuda_compiler "$ENV{CUDACXX}" PROGRAM PROGRAM_ARGS cuda_options)
    if(NOT cuda_compiler)
      message(FATAL_ERROR "CUDACXX names '$ENV{CUDACXX}', which was not found")
    endif()
  else()
    set(cuda_compiler "${TUNEWRIGHT_NVCC}")
  endif()
  tunewright_read_nvcc_release(cuda_release "${cuda_compiler}")

  if(NOT cuda_compiler)
    message(STATUS "nvcc was not found: building for the host alone")
  elseif(cuda_release AND cuda_release VERSION_LESS TUNEWRIGHT_OLDEST_CUDA)
    message(WARNING "Building without CUDA: ${cuda_compiler} is from CUDA ${cuda_release}, and "
      "Tunewright needs ${TUNEWRIGHT_OLDEST_CUDA} or later. To use a newer nvcc, set CUDACXX to it "
      "and configure with --fresh. -DTUNEWRIGHT_CUDA=OFF silences this warning.")
  else()
    set(TUNEWRIGHT_HAS_CUDA ON)
    if(NOT CMAKE_CUDA_COMPILER AND "$ENV{CUDACXX}" STREQUAL "")
      set(CMAKE_CUDA_COMPILER "${cuda_compiler}")
    endif()
  endif()
endif()

if(TUNEWRIGHT_HAS_CUDA)
  # Machine code for Hopper, and PTX that any other supported GPU can compile.
  if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
    set(CMAKE_CUDA_ARCHITECTURES "75-virtual;90-real" CACHE STRING "CUDA architectures")
  endif()
  enable_language(CUDA)
  find_package(CUDAToolkit ${TUNEWRIGHT_OLDEST_CUDA} REQUIRED)
  set(TUNEWRIGHT_CUDA_BIN "${CUDAToolkit_BIN_DIR}" CACHE INTERNAL "For the scripts")

  # The architectures that the tests compile for.
  if(NOT TUNEWRIGHT_TESTED_ARCHITECTURES)
    set(TUNEWRIGHT_TESTED_ARCHITECTURES 75 80 86 89 90)
    if(CUDAToolkit_VERSION VERSION_GREATER_EQUAL 12.8)
      list(APPEND TUNEWRIGHT_TESTED_ARCHITECTURES 100 120)
    endif()
  endif()

  if(TUNEWRIGHT_CCCL)
    tunewright_read_cub_version(cub_version "${TUNEWRIGHT_CCCL}")
    message(STATUS "Using CUB ${cub_version} from ${TUNEWRIGHT_CCCL}")
    target_include_directories(tunewright_options INTERFACE "${TUNEWRIGHT_CCCL}")
  endif()
  # ccache does not see the flags in these variables, and would return code built without them.
  if(PROJECT_IS_TOP_LEVEL AND NOT "$ENV{NVCC_PREPEND_FLAGS}$ENV{NVCC_APPEND_FLAGS}" STREQUAL "")
    unset(CMAKE_CUDA_COMPILER_LAUNCHER)
  endif()
endif()
target_compile_definitions(tunewright_options INTERFACE
  TUNEWRIGHT_HAS_CUDA=$<BOOL:${TUNEWRIGHT_HAS_CUDA}>)
