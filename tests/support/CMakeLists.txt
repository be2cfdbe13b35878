add_library(tunewright_test_support STATIC project.cpp)
target_link_libraries(tunewright_test_support PUBLIC tunewright_api GTest::gmock)
target_compile_definitions(tunewright_test_support PUBLIC
  TUNEWRIGHT_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
# Optimising a test takes longer than running it.
target_compile_options(tunewright_test_support PUBLIC -O0)
add_dependencies(tunewright_test_support tunewright)
