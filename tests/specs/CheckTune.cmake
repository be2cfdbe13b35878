# Tunes SPEC for one WORKLOAD on whatever CUDA device there is. Nothing in it may go wrong.
cmake_minimum_required(VERSION 3.22)
include("${CMAKE_CURRENT_LIST_DIR}/RunOnSpec.cmake")

execute_process(COMMAND "${TUNEWRIGHT}" devices --json
  OUTPUT_VARIABLE devices ERROR_QUIET COMMAND_ERROR_IS_FATAL ANY)
string(JSON reason ERROR_VARIABLE has_device GET "${devices}" unavailable cuda)
if(NOT has_device)
  message("Skipped: no CUDA device. The tuner says: ${reason}")
  return()
endif()

# Stored trials would be reused, not run.
get_filename_component(name "${SPEC}" NAME_WE)
set(folder "${CMAKE_CURRENT_BINARY_DIR}/${name}")
file(REMOVE_RECURSE "${folder}")
file(MAKE_DIRECTORY "${folder}")
run_on_spec(tune --db "${folder}/results.db")

foreach(failure compile_failed launch_failed crashed timed_out wrong_result)
  expect_json(GET counts ${failure} IS 0)
endforeach()
string(JSON passed GET "${json}" counts ok)
if(passed LESS BUDGET)
  message(SEND_ERROR "only ${passed} of ${BUDGET} trials ran")
endif()
expect_json(LENGTH results IS 1)
expect_json(LENGTH results 0 rejected IS 0)
expect_json(LENGTH results 0 warnings IS 0)
expect_json(GET results 0 exact_only IS OFF)
