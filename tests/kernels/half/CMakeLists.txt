tunewright_add_test(half_kernels_test GPU SOURCES half_test.cpp variants.cu LIBRARIES CUDA::cudart)
# The checks are light and the templates many, so optimizing them costs more time than it saves.
set_source_files_properties(half_test.cpp PROPERTIES COMPILE_OPTIONS -O0)
if(TUNEWRIGHT_FULL_TESTS)
  target_compile_definitions(half_kernels_test PRIVATE TUNEWRIGHT_FULL_TESTS)
endif()

include(Portability.cmake)
