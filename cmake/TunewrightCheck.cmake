# Runs `tunewright cache check` for tunewright_add_tunings.
cmake_policy(VERSION 3.22)

# Without its stamp the check runs in every build, until the cause is mended.
file(REMOVE "${STAMP}")
# Entries that a later cache replaces are not built, so they may be stale.
execute_process(COMMAND ${TOOL} cache merge ${CACHES} -o "${STAMP}.twc"
  OUTPUT_QUIET COMMAND_ERROR_IS_FATAL ANY)
execute_process(COMMAND ${TOOL} cache check "${STAMP}.twc" ${OPTIONS} --depfile "${STAMP}"
  RESULT_VARIABLE status OUTPUT_VARIABLE report)
if(status EQUAL 0)
  return()
endif()
file(REMOVE "${STAMP}")
if(NOT status EQUAL 1)
  message(FATAL_ERROR "${CACHES} could not be checked.")
endif()
# CMake leaves indented lines as they are.
string(REPLACE "\n" "\n " report "\n${report}")
set(level WARNING)
if(ON_STALE STREQUAL "error")
  set(level FATAL_ERROR)
endif()
message(${level} "${CACHES} is stale. Tune and export again.${report}")
