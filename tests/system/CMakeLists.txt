# What the tuner must do about the system's processes, and about drivers and runtimes.
tunewright_add_test(system_test SOURCES process_test.cpp LIBRARIES tunewright_test_support)

if(TUNEWRIGHT_HAS_CUDA)
  target_sources(system_test PRIVATE architectures_test.cpp driver_test.cpp)
  tunewright_add_test(cuda_runtime_test GPU
    SOURCES busy_compilers_test.cpp runtime_test.cpp small_card_test.cpp
    LIBRARIES tunewright_test_support)
  target_compile_definitions(cuda_runtime_test PRIVATE TUNEWRIGHT_NVCC="${CMAKE_CUDA_COMPILER}")
endif()
