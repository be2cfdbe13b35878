find_package(benchmark 1.6.1 REQUIRED)

add_library(tunewright_google_benchmark STATIC google_benchmark.cpp sampling.cpp)
target_link_libraries(tunewright_google_benchmark PUBLIC tunewright_api benchmark::benchmark)
target_compile_definitions(tunewright_google_benchmark PRIVATE
  TUNEWRIGHT_BENCHMARK_FROM_1_7=$<VERSION_GREATER_EQUAL:${benchmark_VERSION},1.7>
  TUNEWRIGHT_MIN_TIME_HAS_UNIT=$<VERSION_GREATER_EQUAL:${benchmark_VERSION},1.8>)

if(TUNEWRIGHT_BENCH)
  add_executable(bench main.cpp allocations.cpp cache_entries.cpp)
  target_link_libraries(bench PRIVATE tunewright_cli)
  target_compile_definitions(bench PRIVATE TUNEWRIGHT_RESULTS_DIR="${PROJECT_SOURCE_DIR}/results")
endif()
