enable_language(C)

add_library(production_test_settings INTERFACE)
cmake_path(REPLACE_FILENAME CMAKE_COMMAND cpack OUTPUT_VARIABLE cpack)
set(grown "${CMAKE_CURRENT_BINARY_DIR}/grown")
target_compile_definitions(production_test_settings INTERFACE
  TUNEWRIGHT_CMAKE="${CMAKE_COMMAND}" TUNEWRIGHT_CPACK="${cpack}"
  TUNEWRIGHT_BUILD_DIR="${PROJECT_BINARY_DIR}" TUNEWRIGHT_LIBDIR="${CMAKE_INSTALL_LIBDIR}"
  TUNEWRIGHT_GROWN_DIR="${grown}" TUNEWRIGHT_NVCC="${CMAKE_CUDA_COMPILER}")
target_link_libraries(production_test_settings INTERFACE tunewright_test_support)

tunewright_add_test(cache_test
  SOURCES c_library_test.cpp cache_commands_test.cpp look_up_property_test.cpp size_rule_test.cpp stored_formats_test.cpp
  LIBRARIES production_test_settings)
tunewright_add_test(host_consumer_test
  SOURCES abi_test.cpp host_consumer_test.cpp LIBRARIES production_test_settings)
add_dependencies(host_consumer_test guarded_program grown_program)
if(TUNEWRIGHT_HAS_CUDA)
  tunewright_add_test(cuda_consumer_test GPU
    SOURCES cuda_consumer_test.cpp LIBRARIES production_test_settings)
  add_dependencies(cuda_consumer_test tunewright_cache_shared)
endif()

# The shared library of a release to come, and a program built for each.
set(cache_folder "${PROJECT_SOURCE_DIR}/tuner/cache")
add_custom_command(
  OUTPUT "${grown}/c_api.cpp" "${grown}/tunewright/cache.h" "${grown}/tuner/cache/c_structs.h"
  COMMAND "${CMAKE_COMMAND}" "-DSOURCE=${PROJECT_SOURCE_DIR}" "-DOUTPUT=${grown}"
          -P "${CMAKE_CURRENT_SOURCE_DIR}/abi/Grow.cmake"
  DEPENDS abi/Grow.cmake "${cache_folder}/c_api.cpp" "${cache_folder}/c_structs.h"
          "${cache_folder}/include/tunewright/cache.h"
  VERBATIM)
add_library(grown_cache SHARED "${grown}/c_api.cpp" "${cache_folder}/c_kernel.cpp")
target_include_directories(grown_cache PUBLIC "${grown}")
target_link_libraries(grown_cache PRIVATE tunewright_options tunewright_cache)
target_compile_definitions(grown_cache PRIVATE TUNEWRIGHT_VERSION="grown")
target_compile_options(grown_cache PRIVATE -O0 -g)
target_link_options(grown_cache PRIVATE "LINKER:--version-script=${cache_folder}/exports.map")
set_target_properties(grown_cache PROPERTIES OUTPUT_NAME tunewright_cache SOVERSION 1
  LIBRARY_OUTPUT_DIRECTORY "${grown}" EXPORT_COMPILE_COMMANDS OFF)

add_executable(guarded_program abi/guarded_program.c)
add_executable(grown_program abi/guarded_program.c)
target_link_libraries(guarded_program PRIVATE tunewright_options Tunewright::cache)
target_link_libraries(grown_program PRIVATE tunewright_options grown_cache)
set_target_properties(guarded_program grown_program PROPERTIES
  SKIP_BUILD_RPATH ON POSITION_INDEPENDENT_CODE ON EXPORT_COMPILE_COMMANDS OFF)
