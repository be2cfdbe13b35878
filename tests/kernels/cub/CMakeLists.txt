set(cccl "${PROJECT_SOURCE_DIR}/build/tools/cccl-3.5")
if(NOT EXISTS "${cccl}/cub/version.cuh")
  message(STATUS "The CUB calls are not tested, since scripts/setup has not installed CCCL 3.5")
  return()
endif()

tunewright_add_test(cub_calls_test GPU SOURCES calls_test.cu LIBRARIES CUDA::cudart)
target_include_directories(cub_calls_test BEFORE PRIVATE "${cccl}")

tunewright_add_test(cub_consumer_test GPU SOURCES consumer_test.cpp LIBRARIES production_test_settings)
