# scripts/bundle and scripts/gpu-check. The tests labelled `full` need the whole build.

function(add_bundle_test name script labels)
  add_test(NAME Bundle.${name}
    COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/${script}" "${PROJECT_BINARY_DIR}")
  set_tests_properties(Bundle.${name} PROPERTIES
    LABELS "${labels}" TIMEOUT 1800 SKIP_RETURN_CODE 77)
endfunction()

add_bundle_test(StepsResumeFailAndRetry steps_test.sh host)
add_bundle_test(ThreeCallsEachLeaveAnArchiveOfAllSoFar calls_test.sh host)
add_bundle_test(AHungStepCostsOnlyItsOwnTime deadline_test.sh host)
add_bundle_test(ChecksFailOrSayWhyTheyAreSkipped checks_test.sh host)
add_bundle_test(PlansFitTheirCallsAndBenchmarkWhatTheyTune plan_test.sh host)
add_bundle_test(CarriesItsLibrariesWhenMoved libraries_test.sh "host;full")
add_bundle_test(GpuCheckMakesItsThreeCallsFromTheBundleAlone rehearsal_test.sh "gpu;full")
