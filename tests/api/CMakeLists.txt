tunewright_add_test(api_test
  SOURCES fake_backend.cpp hosting_test.cpp schedule_test.cpp sizes_test.cpp verdicts_test.cpp
  LIBRARIES tunewright_test_support)
