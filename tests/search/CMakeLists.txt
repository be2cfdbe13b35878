tunewright_add_test(search_test
  SOURCES strategy_test.cpp sweep_test.cpp
  LIBRARIES tunewright_test_support)
