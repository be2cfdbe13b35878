tunewright_add_test(tracking_test
  SOURCES compare_suite_test.cpp compare_test.cpp detection_test.cpp golden_test.cpp history_test.cpp
          report_test.cpp writers_test.cpp
  LIBRARIES tunewright_test_support)

if(TUNEWRIGHT_BENCH)
  add_test(NAME Nightly.FailsOnlyForWhatIsWrongAndAlwaysSaysWhy
    COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/nightly_test.sh" "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
  set_tests_properties(Nightly.FailsOnlyForWhatIsWrongAndAlwaysSaysWhy PROPERTIES LABELS host)
endif()
