find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)

function(tunewright_add_manual_test name test label)
  add_test(NAME ${name} WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
    COMMAND Python3::Interpreter -B -m unittest ${test})
  set_tests_properties(${name} PROPERTIES LABELS ${label} TIMEOUT 1800
    SKIP_REGULAR_EXPRESSION "OK \\(skipped" ENVIRONMENT "TUNEWRIGHT=$<TARGET_FILE:tunewright>;CUDACXX=${CMAKE_CUDA_COMPILER}")
endfunction()

tunewright_add_manual_test(Manual.NamesOnlyWhatExists manual_test.References host)
tunewright_add_manual_test(Manual.MentionsEveryCommandAndOption manual_test.Coverage host)
tunewright_add_manual_test(Manual.ItsExamplesWork manual_test.Examples host)
tunewright_add_manual_test(Manual.IncludesFollowItsOrderOfFolders layers_test host)
if(TUNEWRIGHT_HAS_CUDA AND TUNEWRIGHT_FULL_TESTS)
  tunewright_add_manual_test(Manual.FullItsCudaExamplesCompile manual_test.CudaExamples host_full)
  tunewright_add_manual_test(Manual.FullItsGpuExamplesWork manual_test.GpuExamples gpu_full)
endif()
