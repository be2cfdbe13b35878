# Enables CUDA where a toolkit is found, and sets TUNEWRIGHT_HAS_CUDA.

set(TUNEWRIGHT_HAS_CUDA OFF)
unset(TUNEWRIGHT_CUDA_BIN CACHE)
if(TUNEWRIGHT_CUDA)
  find_program(TUNEWRIGHT_NVCC nvcc HINTS ENV CUDA_HOME
    PATHS /usr/local/cuda "${PROJECT_SOURCE_DIR}/build/tools/cuda" PATH_SUFFIXES bin)
  if(NOT CMAKE_CUDA_COMPILER AND NOT DEFINED ENV{CUDACXX} AND TUNEWRIGHT_NVCC)
    set(CMAKE_CUDA_COMPILER "${TUNEWRIGHT_NVCC}")
  endif()
  if(CMAKE_CUDA_COMPILER OR DEFINED ENV{CUDACXX})
    set(TUNEWRIGHT_HAS_CUDA ON)
  else()
    message(STATUS "nvcc was not found: building for the host alone")
  endif()
endif()

if(TUNEWRIGHT_HAS_CUDA)
  # Machine code for Hopper, and PTX that any other supported GPU can compile.
  if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
    set(CMAKE_CUDA_ARCHITECTURES "75-virtual;90-real" CACHE STRING "CUDA architectures")
  endif()
  enable_language(CUDA)
  find_package(CUDAToolkit 12.4 REQUIRED)
  set(TUNEWRIGHT_CUDA_BIN "${CUDAToolkit_BIN_DIR}" CACHE INTERNAL "For the scripts")
endif()
target_compile_definitions(tunewright_options INTERFACE
  TUNEWRIGHT_HAS_CUDA=$<BOOL:${TUNEWRIGHT_HAS_CUDA}>)
