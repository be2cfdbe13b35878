# Compiles occupancy_callback.h for 32-bit Windows, the one target where CUDA_CB changes a type.
#
#   cmake -DCOMPILER=... -DHEADER=... -DCUDA_INCLUDES=... [-DREMOVE_MACRO=ON] -P THIS_FILE
#
# With REMOVE_MACRO it compiles a copy without CUDA_CB, and succeeds only if that is rejected.

file(READ "${HEADER}" text)
set(copy with_macro.h)
if(REMOVE_MACRO)
  string(REPLACE "CUDA_CB " "" text "${text}")
  set(copy without_macro.h)
endif()
file(WRITE ${copy} "${text}")
file(WRITE ${copy}.cpp "#include \"${copy}\"\n")

list(TRANSFORM CUDA_INCLUDES PREPEND -I)
execute_process(COMMAND "${COMPILER}" -std=c++17 -fsyntax-only ${CUDA_INCLUDES} ${copy}.cpp
  RESULT_VARIABLE status ERROR_VARIABLE log)

if(NOT REMOVE_MACRO AND NOT status EQUAL 0)
  message(FATAL_ERROR "The header does not compile for 32-bit Windows:\n${log}")
elseif(REMOVE_MACRO AND (status EQUAL 0 OR NOT log MATCHES "CUoccupancyB2DSize"))
  message(FATAL_ERROR "The check does not notice a missing CUDA_CB:\n${log}")
endif()
