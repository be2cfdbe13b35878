# Compiles the first BUDGET variants of SPEC for ARCHITECTURE. Needs no device.
cmake_minimum_required(VERSION 3.22)
include("${CMAKE_CURRENT_LIST_DIR}/RunOnSpec.cmake")

# A copy of the spec whose flags name each of COMPILED_FOR. One run of nvcc for them all compiles
# the host code, which is most of the cost, only once.
if(COMPILED_FOR)
  string(REGEX REPLACE "sm_([0-9]+) ?" "\n  - -gencode=arch=compute_\\1,code=sm_\\1" flags
    "${COMPILED_FOR}")
  cmake_path(GET SPEC PARENT_PATH folder)
  cmake_path(GET SPEC FILENAME name)
  file(READ "${SPEC}" text)
  string(REPLACE "source: ../" "source: ${folder}/../" text "${text}")
  set(SPEC "${CMAKE_CURRENT_BINARY_DIR}/${name}")
  file(CONFIGURE OUTPUT "${SPEC}" CONTENT "${text}flags:${flags}\n" @ONLY)
endif()

run_on_spec(compile --arch ${ARCHITECTURE})

expect_json(GET architecture IS ${ARCHITECTURE})
expect_json(LENGTH variants IS ${BUDGET})
math(EXPR last "${BUDGET} - 1")
foreach(variant RANGE ${last})
  expect_json(GET variants ${variant} status IS ok)
endforeach()
