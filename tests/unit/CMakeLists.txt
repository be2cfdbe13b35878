tunewright_add_test(tuner_test
  SOURCES coarse_clock_test.cpp fingerprint_test.cpp formats_test.cpp judge_test.cpp
    probe_test.cpp property_test.cpp sampler_test.cpp spec_test.cpp
  LIBRARIES tunewright_test_support)
