add_executable(planted_bench planted_entries.cpp)
target_link_libraries(planted_bench PRIVATE tunewright_bench_main tunewright_bench_core)
target_compile_options(planted_bench PRIVATE -O1)

add_library(bench_test_support STATIC bench_project.cpp)
target_link_libraries(bench_test_support PUBLIC tunewright_test_support)
add_dependencies(bench_test_support bench planted_bench)

tunewright_add_test(host_bench_test
  SOURCES host_test.cpp sampling_test.cpp
  LIBRARIES bench_test_support tunewright_bench_core)

if(TUNEWRIGHT_HAS_CUDA)
  # The test writes the cache, and then builds this.
  set(cache "${CMAKE_CURRENT_BINARY_DIR}/exported.twc")
  tunewright_add_bench(exported_bench
    CACHE "${cache}" ONLY radix_sort_keys/u32 axpy/f16 WHOLE_HARNESS)

  tunewright_add_test(cuda_bench_test GPU SOURCES cuda_test.cpp LIBRARIES bench_test_support)
  target_compile_definitions(cuda_bench_test PRIVATE
    TUNEWRIGHT_CMAKE="${CMAKE_COMMAND}"
    TUNEWRIGHT_BUILD_DIR="${PROJECT_BINARY_DIR}"
    TUNEWRIGHT_EXPORTED_CACHE="${cache}")
endif()
