# Kernels that live in a project: its settings, its types and its inputs.
tunewright_add_test(projects_test
  SOURCES arguments_test.cpp capture_test.cpp errors_test.cpp extends_test.cpp settings_test.cpp
  LIBRARIES production_test_settings)
if(TUNEWRIGHT_HAS_CUDA)
  tunewright_add_test(cuda_projects_test GPU SOURCES cuda_test.cpp LIBRARIES production_test_settings)
endif()
