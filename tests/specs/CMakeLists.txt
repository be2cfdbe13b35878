# The shipped CUDA specs, through the tuner itself.

list(TRANSFORM TUNEWRIGHT_TESTED_ARCHITECTURES PREPEND sm_ OUTPUT_VARIABLE architectures)

function(add_spec_test name script spec workload labels)
  add_test(NAME ${name}
    COMMAND "${CMAKE_COMMAND}" "-DTUNEWRIGHT=$<TARGET_FILE:tunewright>"
      "-DSPEC=${PROJECT_SOURCE_DIR}/configs/${spec}.yaml" "-DWORKLOAD=${workload}" ${ARGN}
      -P "${CMAKE_CURRENT_SOURCE_DIR}/${script}")
  set_tests_properties(${name} PROPERTIES LABELS "${labels}" TIMEOUT 900
    ENVIRONMENT "XDG_CACHE_HOME=${CMAKE_CURRENT_BINARY_DIR}/cache"
    SKIP_REGULAR_EXPRESSION "Skipped: no CUDA device")
endfunction()

# test_spec(SPEC WORKLOAD axis=value... BUDGET configurations [QUICK])
# Only the tuning of QUICK specs goes without the label `full`.
function(test_spec spec)
  cmake_parse_arguments(PARSE_ARGV 1 arg "QUICK" "BUDGET" "WORKLOAD")
  list(JOIN arg_WORKLOAD " " workload)
  set(labels gpu)
  if(NOT arg_QUICK)
    list(APPEND labels full)
  endif()
  add_spec_test(SpecTunes.${spec} CheckTune.cmake ${spec} "${workload}" "${labels}"
    -DBUDGET=${arg_BUDGET})
  list(JOIN architectures " " all)
  add_spec_test(SpecCompiles.${spec}.ForEveryArchitecture CheckCompile.cmake ${spec} "${workload}"
    "host;full" -DBUDGET=2 -DARCHITECTURE=sm_90 "-DCOMPILED_FOR=${all}")
endfunction()

test_spec(axpy WORKLOAD T=f16 n=4099 BUDGET 6 QUICK)
test_spec(bias_gelu WORKLOAD T=bf16 rows=5 columns=264 BUDGET 6)
test_spec(dot WORKLOAD T=bf16 n=4099 BUDGET 6)
test_spec(from_f32 WORKLOAD T=bf16 n=4099 BUDGET 6)
test_spec(to_f32 WORKLOAD T=f16 n=4099 BUDGET 6)
test_spec(histogram WORKLOAD T=u16 n=4099 bins=256 BUDGET 6 QUICK)
test_spec(softmax WORKLOAD T=f16 rows=5 columns=264 BUDGET 6)
test_spec(transpose WORKLOAD T=f32 rows=70 columns=132 BUDGET 6 QUICK)
# CUB sorts an input of one tile with a kernel that no policy shapes, so these are larger.
test_spec(radix_sort_keys WORKLOAD T=u64 n=8195 entropy=0.544 BUDGET 2)
test_spec(radix_sort_pairs WORKLOAD T=f16 V=u32 n=8195 entropy=0.544 BUDGET 2)
test_spec(cub_merge_sort WORKLOAD T=u64 n=9001 BUDGET 4)
test_spec(cub_reduce WORKLOAD T=f64 n=9001 BUDGET 4)
test_spec(cub_reduce_by_key WORKLOAD T=u64 n=9001 BUDGET 4)
test_spec(cub_scan WORKLOAD T=u32 n=9001 BUDGET 4)
test_spec(cub_select WORKLOAD T=f64 n=9001 BUDGET 4)

# The tuner reads each architecture's machine code in the same way for every spec.
foreach(architecture IN LISTS architectures)
  add_spec_test(SpecCompiles.axpy.${architecture} CheckCompile.cmake axpy T=f16 "host;full"
    -DBUDGET=2 -DARCHITECTURE=${architecture})
endforeach()
