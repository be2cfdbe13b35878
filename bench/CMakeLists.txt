find_package(benchmark 1.7 REQUIRED)
include(AddBench.cmake)

set(TUNEWRIGHT_BENCH_CACHE "" CACHE STRING
  "The tuning caches whose winners bench runs; if empty, results/*/tunings.twc")
set(TUNEWRIGHT_BENCH_ARCHITECTURES "" CACHE STRING
  "The CUDA architectures of the timed kernels; if empty, the GPU's own")
set(TUNEWRIGHT_SUBSET_KERNELS "" CACHE STRING
  "The kernels of bench_subset, such as axpy;radix_sort_keys/u32")
set(TUNEWRIGHT_SUBSET_CACHE "" CACHE STRING "The tuning caches of bench_subset")
set(TUNEWRIGHT_SUBSET_ARCHITECTURES "" CACHE STRING
  "The CUDA architectures of bench_subset; if empty, those of bench")

# What every bench program holds. None of it is timed.
add_library(tunewright_bench_core OBJECT
  allocations.cpp cache_entries.cpp checks.cpp entries.cpp host_device.cpp operands.cpp runner.cpp
  sampling.cpp suite.cpp
  problems/copy.cpp problems/half.cpp problems/shared_memory.cpp problems/sort.cpp)
target_link_libraries(tunewright_bench_core PUBLIC tunewright_timing benchmark::benchmark)
target_compile_options(tunewright_bench_core PRIVATE "$<$<AND:$<CONFIG:Release>,$<COMPILE_LANGUAGE:CXX>>:-O2>")
target_compile_definitions(tunewright_bench_core PRIVATE
  TUNEWRIGHT_MIN_TIME_HAS_UNIT=$<VERSION_GREATER_EQUAL:${benchmark_VERSION},1.8>)

add_library(tunewright_bench_main OBJECT main.cpp)
target_link_libraries(tunewright_bench_main PUBLIC tunewright_bench_core)

# All of the whole bench that does not depend on the tunings.
add_library(tunewright_bench_harness STATIC)
target_link_libraries(tunewright_bench_harness PUBLIC tunewright_bench_main tunewright_bench_core)

if(TUNEWRIGHT_HAS_CUDA)
  target_sources(tunewright_bench_core PRIVATE cuda_device.cu)
  target_link_libraries(tunewright_bench_core PUBLIC CUDA::cudart)
  target_sources(tunewright_bench_harness PRIVATE
    libraries/half.cu libraries/radix_sort.cu libraries/shared_memory.cu)
  tunewright_set_bench_architectures(tunewright_bench_harness)
endif()

set(caches ${TUNEWRIGHT_BENCH_CACHE})
if(NOT caches)
  file(GLOB caches CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/results/*/tunings.twc")
endif()
tunewright_add_bench(bench CACHE ${caches})

if(TUNEWRIGHT_SUBSET_KERNELS)
  tunewright_add_bench(bench_subset
    CACHE ${TUNEWRIGHT_SUBSET_CACHE}
    ONLY ${TUNEWRIGHT_SUBSET_KERNELS}
    ARCHITECTURES ${TUNEWRIGHT_SUBSET_ARCHITECTURES})
endif()
