# All that production links. It needs nothing but the C++ standard library.

# At -O3, g++ 12 warns falsely of its own std::string.
string(REPLACE "-O3" "-O2" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")

function(_tunewright_add_objects name folder)
  file(GLOB sources CONFIGURE_DEPENDS "${folder}/*.cpp")
  add_library(${name} OBJECT ${sources})
  target_link_libraries(${name} PRIVATE tunewright_options)
  target_include_directories(${name} PRIVATE include)
  target_compile_definitions(${name} PRIVATE TUNEWRIGHT_VERSION="${PROJECT_VERSION}")
  set_target_properties(${name} PROPERTIES
    POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
endfunction()

_tunewright_add_objects(tunewright_expression_objects ../expression)
_tunewright_add_objects(tunewright_cache_objects .)
if(TUNEWRIGHT_TESTS)
  # scripts/abi reads the public types from it.
  set_source_files_properties(c_api.cpp PROPERTIES COMPILE_OPTIONS -g)
endif()
set(objects
  $<TARGET_OBJECTS:tunewright_expression_objects> $<TARGET_OBJECTS:tunewright_cache_objects>)

add_library(tunewright_expression STATIC $<TARGET_OBJECTS:tunewright_expression_objects>)
target_link_libraries(tunewright_expression PUBLIC tunewright_options)

add_library(tunewright_cache STATIC ${objects})
target_link_libraries(tunewright_cache INTERFACE "$<$<LINK_LANGUAGE:C>:${TUNEWRIGHT_CXX_RUNTIME}>")
set_target_properties(tunewright_cache PROPERTIES EXPORT_NAME cache_static)

add_library(tunewright_cache_shared SHARED ${objects})
target_link_options(tunewright_cache_shared PRIVATE
  "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map" LINKER:--no-undefined)
set_target_properties(tunewright_cache_shared PROPERTIES
  OUTPUT_NAME tunewright_cache EXPORT_NAME cache SOVERSION 1
  LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")

foreach(library tunewright_cache tunewright_cache_shared)
  target_include_directories(${library} INTERFACE
    "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>"
    "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
endforeach()
add_library(Tunewright::cache ALIAS tunewright_cache_shared)
add_library(Tunewright::cache_static ALIAS tunewright_cache)
