# The project with toolkits other than the usual one.

add_test(NAME OldNvcc.BuildsWithoutCudaAndSaysWhy
  COMMAND "${CMAKE_COMMAND}" "-DSOURCE=${PROJECT_SOURCE_DIR}" "-DGENERATOR=${CMAKE_GENERATOR}"
    -P "${CMAKE_CURRENT_SOURCE_DIR}/CheckOldNvcc.cmake")
set_tests_properties(OldNvcc.BuildsWithoutCudaAndSaysWhy PROPERTIES LABELS host)

if(TUNEWRIGHT_HAS_CUDA)
  add_test(NAME ExamplesCompile.WithoutADevice
    COMMAND "${CMAKE_COMMAND}" "-DSOURCE=${PROJECT_SOURCE_DIR}" "-DNVCC=${CMAKE_CUDA_COMPILER}"
      "-DTUNEWRIGHT=$<TARGET_FILE:tunewright>"
      -P "${CMAKE_CURRENT_SOURCE_DIR}/CompileExamples.cmake")
  set_tests_properties(ExamplesCompile.WithoutADevice PROPERTIES LABELS "host;full" TIMEOUT 900
    ENVIRONMENT "XDG_CACHE_HOME=${CMAKE_CURRENT_BINARY_DIR}/cache")
endif()
