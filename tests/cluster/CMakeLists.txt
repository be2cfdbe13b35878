tunewright_add_test(binding_test SOURCES binding_test.cpp LIBRARIES tunewright_test_support)

if(TARGET tunewright-mpi)
  tunewright_add_test(mpi_test SOURCES ranks_test.cpp LIBRARIES tunewright_test_support)
  if(TUNEWRIGHT_HAS_CUDA)
    tunewright_add_test(cuda_mpi_test GPU SOURCES cards_test.cpp LIBRARIES tunewright_test_support)
  endif()
endif()
