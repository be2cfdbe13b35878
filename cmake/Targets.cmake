# How every target of this project is compiled.

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CUDA_STANDARD_REQUIRED OFF)
set(CMAKE_CUDA_RUNTIME_LIBRARY Shared)

# A project that enables only C does not know what C++ code needs.
set(TUNEWRIGHT_CXX_RUNTIME ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
list(FILTER TUNEWRIGHT_CXX_RUNTIME INCLUDE REGEX "\\+\\+|^m$")

add_library(tunewright_options INTERFACE)
target_include_directories(tunewright_options INTERFACE "${CMAKE_CURRENT_LIST_DIR}/..")
# CMake 3.25 cannot ask nvcc 13 for C++20 by itself.
target_compile_options(tunewright_options INTERFACE
  "$<$<COMPILE_LANGUAGE:C,CXX>:-Wall;-Wextra;-Wshadow;-Wno-missing-field-initializers>"
  "$<$<COMPILE_LANGUAGE:CUDA>:-std=c++20;-lineinfo;-Xcompiler=-Wall,-Wextra>")
if(TUNEWRIGHT_WERROR)
  target_compile_options(tunewright_options INTERFACE
    "$<$<COMPILE_LANGUAGE:C,CXX>:-Werror>"
    "$<$<COMPILE_LANGUAGE:CUDA>:-Werror=all-warnings;-Xcompiler=-Werror>")
endif()

# tunewright_add_test(NAME SOURCES files... [LIBRARIES targets...] [GPU] [FULL])
# A GoogleTest program. GPU tests carry the label `gpu`, and skip where there is no device.
# Only `scripts/test --full` runs the tests of a FULL program, and any whose name starts with Full.
function(tunewright_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "GPU;FULL" "" "SOURCES;LIBRARIES")
  add_executable(${name} ${arg_SOURCES})
  target_link_libraries(${name} PRIVATE tunewright_options ${arg_LIBRARIES} GTest::gmock_main)
  set_target_properties(${name} PROPERTIES UNITY_BUILD ${TUNEWRIGHT_UNITY})
  set(label host)
  if(arg_GPU)
    set(label gpu)
  endif()
  set(usual_label ${label})
  if(arg_FULL)
    set(usual_label ${label}_full)
  endif()
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 TEST_FILTER -*.Full*
    PROPERTIES LABELS ${usual_label} TIMEOUT 900)
  if(TUNEWRIGHT_FULL_TESTS)
    gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 TEST_FILTER *.Full*
      PROPERTIES LABELS ${label}_full TIMEOUT 1800)
  endif()
endfunction()
