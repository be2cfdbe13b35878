tunewright_add_test(host_kernels_test
  SOURCES axpy_test.cpp half_conversion_test.cpp radix_sort_test.cpp)
# -O3 would double the compile time of this many instantiations. The tuner verifies at -O3.
target_compile_options(host_kernels_test PRIVATE -Og)
