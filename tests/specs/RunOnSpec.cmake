# Runs `TUNEWRIGHT command SPEC` on WORKLOAD within BUDGET, and sets `json` to its results.
function(run_on_spec command)
  separate_arguments(choices UNIX_COMMAND "${WORKLOAD}")
  list(TRANSFORM choices PREPEND "--workload=")
  execute_process(
    COMMAND "${TUNEWRIGHT}" ${command} "${SPEC}" --budget ${BUDGET} --jobs 1 --json
      ${choices} ${ARGN}
    OUTPUT_VARIABLE output
    COMMAND_ECHO STDOUT ECHO_OUTPUT_VARIABLE COMMAND_ERROR_IS_FATAL ANY)
  set(json "${output}" PARENT_SCOPE)
endfunction()

# expect_json(GET|LENGTH member... IS value)
function(expect_json query)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "IS" "")
  string(JSON actual ${query} "${json}" ${arg_UNPARSED_ARGUMENTS})
  if(NOT actual STREQUAL arg_IS)
    list(JOIN arg_UNPARSED_ARGUMENTS "." path)
    message(SEND_ERROR "${query} ${path} is ${actual}, not ${arg_IS}")
  endif()
endfunction()
