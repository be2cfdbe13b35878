add_library(bench_test_support STATIC bench_project.cpp)
target_link_libraries(bench_test_support PUBLIC tunewright_test_support)
add_dependencies(bench_test_support bench)

tunewright_add_test(host_bench_test
  SOURCES host_test.cpp sampling_test.cpp users_test.cpp
  LIBRARIES bench_test_support tunewright_google_benchmark)

if(TUNEWRIGHT_HAS_CUDA)
  tunewright_add_test(cuda_bench_test GPU SOURCES cuda_test.cpp LIBRARIES bench_test_support)
  target_compile_definitions(cuda_bench_test PRIVATE TUNEWRIGHT_BUILD_DIR="${PROJECT_BINARY_DIR}")
endif()
