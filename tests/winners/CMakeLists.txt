tunewright_add_test(host_winners_test
  SOURCES audit_test.cpp evidence_test.cpp planted_faults_test.cpp responsive_data_test.cpp
          spans_test.cpp
  LIBRARIES tunewright_test_support)

if(TUNEWRIGHT_HAS_CUDA)
  tunewright_add_test(cuda_winners_test GPU
    SOURCES cuda_winners_test.cpp LIBRARIES tunewright_test_support)
endif()
