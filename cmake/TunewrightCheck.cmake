# Runs COMMAND, a `tunewright cache check`, for tunewright_add_tunings.
cmake_policy(VERSION 3.25)

execute_process(COMMAND ${COMMAND} RESULT_VARIABLE status OUTPUT_VARIABLE report)
if(status EQUAL 0)
  return()
endif()
# Without its stamp the check runs in every build, until the cause is mended.
file(REMOVE "${STAMP}")
if(NOT status EQUAL 1)
  message(FATAL_ERROR "${CACHE_FILE} could not be checked.")
endif()
# CMake leaves indented lines as they are.
string(REPLACE "\n" "\n " report "\n${report}")
set(level WARNING)
if(ON_STALE STREQUAL "error")
  set(level FATAL_ERROR)
endif()
message(${level} "${CACHE_FILE} is stale. Tune and export again.${report}")
