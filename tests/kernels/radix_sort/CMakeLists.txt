# Optimizing the host code of these tests takes longer than running it. -O leaves device code alone.
string(TOUPPER "${CMAKE_BUILD_TYPE}" config)
foreach(flags CMAKE_CXX_FLAGS_${config} CMAKE_CUDA_FLAGS_${config})
  string(REGEX REPLACE "-O[0-3s]" "" ${flags} "${${flags}}")
endforeach()

tunewright_add_test(radix_sort_host_test SOURCES host_test.cpp reference_test.cpp)

get_filename_component(root "${CMAKE_CURRENT_SOURCE_DIR}/../../.." ABSOLUTE)

function(expect_illegal_sort_policy name policy reason)
  add_test(NAME SortPolicy.${name}
    COMMAND "${CMAKE_CXX_COMPILER}" -std=c++17 -fsyntax-only "-I${root}"
      "-DTUNEWRIGHT_POLICY=${policy}" "${CMAKE_CURRENT_SOURCE_DIR}/illegal_policy.cpp")
  set_tests_properties(SortPolicy.${name} PROPERTIES
    LABELS host PASS_REGULAR_EXPRESSION "error[^\n]*${reason}")
endfunction()

expect_illegal_sort_policy(RefusesAPartialWarp "SortPolicy<400,8>" "multiple of 32")
expect_illegal_sort_policy(RefusesTooManyThreads "SortPolicy<1056,8>" "32 to 1024")
expect_illegal_sort_policy(RefusesNoItems "SortPolicy<256,0>" "at least one item")
expect_illegal_sort_policy(RefusesNarrowDigits "SortPolicy<256,8,4>" "bits must be from 5 to 11")
expect_illegal_sort_policy(RefusesDigitsThatSplitAWarp "SortPolicy<96,8>" "can deadlock")
expect_illegal_sort_policy(RefusesAHistogramWithNoParts "SortHistogram<128,8,0>" "histogram parts")

if(NOT CMAKE_CUDA_COMPILER)
  return()
endif()

tunewright_add_test(radix_sort_test GPU SOURCES radix_sort_test.cu)
if(TUNEWRIGHT_FULL_TESTS)
  tunewright_add_test(radix_sort_full_test GPU FULL
    SOURCES type_matrix_test.cu policy_sample_test.cu device_vector_test.cu)
endif()

tunewright_add_test(radix_sort_space_test SOURCES space_test.cpp cccl_policies.cu
  LIBRARIES tunewright_api)
target_compile_definitions(radix_sort_space_test PRIVATE TUNEWRIGHT_CONFIGS="${root}/configs")
set_target_properties(radix_sort_space_test PROPERTIES CUDA_ARCHITECTURES 75-virtual)

# The tests of other CCCL versions are about source compatibility: PTX that runs anywhere will do.
tunewright_add_test(radix_sort_unknown_cccl_test GPU SOURCES unknown_cccl_test.cu)
set_target_properties(radix_sort_unknown_cccl_test PROPERTIES CUDA_ARCHITECTURES 75-virtual)

add_test(NAME RadixSortOnUnknownCccl.SaysSoAtBuildTime
  COMMAND "${CMAKE_CUDA_COMPILER}" -x cu -c -o future_cub.o
    -include "${CMAKE_CURRENT_SOURCE_DIR}/future_cub.cuh"
    "${root}/kernels/radix_sort/cub_version.cuh")
set_tests_properties(RadixSortOnUnknownCccl.SaysSoAtBuildTime PROPERTIES
  LABELS host PASS_REGULAR_EXPRESSION "will call stock CUB" FAIL_REGULAR_EXPRESSION "error")

add_test(NAME RadixSortOnUnknownCccl.RefusesToBeTunedAndGivesTheRemedy
  COMMAND "${CMAKE_CUDA_COMPILER}" -x cu -E -o future_cub.ii -DTUNEWRIGHT_TUNING=1
    -include "${CMAKE_CURRENT_SOURCE_DIR}/future_cub.cuh"
    "${root}/kernels/radix_sort/cub_version.cuh")
set_tests_properties(RadixSortOnUnknownCccl.RefusesToBeTunedAndGivesTheRemedy PROPERTIES
  LABELS host PASS_REGULAR_EXPRESSION "error[^\n]*pip install.*error[^\n]*NVCC_PREPEND_FLAGS")

set(TUNEWRIGHT_OTHER_CCCLS "" CACHE STRING "Folders holding cub/ of more CCCLs to test the sort on")
foreach(folder IN LISTS TUNEWRIGHT_OTHER_CCCLS)
  tunewright_read_cub_version(version "${folder}")
  set(name radix_sort_cub_${version}_test)
  set(when "")
  if(version LESS 300500)
    set(when FULL)
  endif()
  tunewright_add_test(${name} GPU ${when} SOURCES other_cccl_test.cu)
  set_target_properties(${name} PROPERTIES CUDA_ARCHITECTURES 75-virtual)
  target_include_directories(${name} BEFORE PRIVATE "${folder}")
  target_compile_definitions(${name} PRIVATE
    TUNEWRIGHT_OTHER_CUB_VERSION=${version} TUNEWRIGHT_SUITE=RadixSortOnCub${version})
endforeach()
