find_package(GTest REQUIRED)
include(GoogleTest)

add_subdirectory(kernels/host)
if(TUNEWRIGHT_HAS_CUDA)
  add_subdirectory(kernels/half)
  add_subdirectory(kernels/radix_sort)
  add_subdirectory(kernels/shared_memory)
endif()
