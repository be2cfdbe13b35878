# Kernels as users bring them: what their specs may ask for, the examples, and the tutorial.

tunewright_add_test(host_functions_test
  SOURCES host_functions_test.cpp objective_test.cpp LIBRARIES tunewright_test_support)

if(TUNEWRIGHT_HAS_CUDA)
  tunewright_add_test(examples_test GPU SOURCES examples_test.cpp nights_test.cpp tutorial_test.cpp
    LIBRARIES production_test_settings)
  add_dependencies(examples_test tunewright_cache_shared)
endif()
