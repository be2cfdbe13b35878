tunewright_add_test(shared_memory_kernels_test GPU
  SOURCES kernels_test.cpp launch_test.cpp variants.cu LIBRARIES CUDA::cudart)
# The checks are light and the templates many, so optimizing them costs more time than it saves.
set_source_files_properties(kernels_test.cpp launch_test.cpp PROPERTIES COMPILE_OPTIONS -O0)
if(TUNEWRIGHT_FULL_TESTS)
  target_compile_definitions(shared_memory_kernels_test PRIVATE TUNEWRIGHT_FULL_TESTS)
endif()

find_program(TUNEWRIGHT_MINGW_I686 NAMES i686-w64-mingw32-g++-posix i686-w64-mingw32-g++)

function(add_calling_convention_test name remove_macro)
  add_test(NAME CallingConvention.${name}
    COMMAND "${CMAKE_COMMAND}" "-DCOMPILER=${TUNEWRIGHT_MINGW_I686}" -DREMOVE_MACRO=${remove_macro}
      "-DHEADER=${CMAKE_CURRENT_LIST_DIR}/../../../kernels/shared_memory/occupancy_callback.h"
      "-DCUDA_INCLUDES=${CUDAToolkit_INCLUDE_DIRS}"
      -P "${CMAKE_CURRENT_LIST_DIR}/CheckCallingConvention.cmake")
  set_tests_properties(CallingConvention.${name} PROPERTIES LABELS host)
  if(NOT TUNEWRIGHT_MINGW_I686)
    set_tests_properties(CallingConvention.${name} PROPERTIES DISABLED ON)
  endif()
endfunction()

add_calling_convention_test(CallbackCompilesFor32BitWindows OFF)
add_calling_convention_test(CheckFailsWithoutTheMacro ON)
