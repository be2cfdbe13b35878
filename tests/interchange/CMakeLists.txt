tunewright_add_test(interchange_test
  SOURCES import_test.cpp t1_test.cpp
  LIBRARIES tunewright_test_support)

if(TUNEWRIGHT_HAS_CUDA)
  tunewright_add_test(t1_tune_test GPU SOURCES t1_tune_test.cpp LIBRARIES tunewright_test_support)
endif()

# For scripts/measure-spaces.py.
add_executable(list_space list_space.cpp)
target_link_libraries(list_space PRIVATE tunewright_api)
