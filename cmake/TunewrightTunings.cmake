# tunewright_add_tunings(TARGET [CACHE caches...] [SPEC specs...] [CHECK specs or folders...]
#                        [STALE warn|error|ignore] [KERNELS names...] [HEADER name] [NO_LAUNCHERS])
#
# Gives TARGET a generated header with the winners of tuning caches. docs/production.md is the manual.

include_guard(GLOBAL)
cmake_policy(PUSH)
cmake_policy(VERSION 3.22)

function(tunewright_add_tunings target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "NO_LAUNCHERS" "STALE;HEADER" "CACHE;SPEC;CHECK;KERNELS")
  if(arg_UNPARSED_ARGUMENTS OR NOT (arg_CACHE OR arg_SPEC))
    message(FATAL_ERROR "tunewright_add_tunings(${target}) needs a CACHE or a SPEC, and takes "
                        "CHECK, STALE, KERNELS, HEADER and NO_LAUNCHERS; it got: ${ARGN}")
  endif()
  if(NOT arg_HEADER)
    set(arg_HEADER tunings.hpp)
  endif()
  foreach(key CACHE SPEC CHECK)
    _tunewright_make_absolute(arg_${key})
  endforeach()
  _tunewright_find_tool(tool tool_file)

  string(MAKE_C_IDENTIFIER "${target}_${arg_HEADER}" name)
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/${name}")
  set(products "${folder}/include/${arg_HEADER}")
  cmake_path(GET products PARENT_PATH header_folder)
  file(MAKE_DIRECTORY "${header_folder}")
  set(options -o "${products}" --depfile "${folder}/export.d")
  _tunewright_stale_policy(policy places)
  if(policy STREQUAL "ignore")
    list(APPEND options --ignore-stale)
  elseif(arg_CACHE)
    list(APPEND options --check ${places})
  endif()
  foreach(key CACHE SPEC KERNELS)
    string(TOLOWER "--${key}" option)
    string(REGEX REPLACE "s$" "" option "${option}")
    if(NOT "${arg_${key}}" STREQUAL "")
      list(APPEND options ${option} ${arg_${key}})
    endif()
  endforeach()
  if(arg_SPEC AND NOT arg_NO_LAUNCHERS)
    list(APPEND products "${folder}/variants.o")
    list(APPEND options --object "${folder}/variants.o")
    _tunewright_link_cuda(${target} options ${arg_SPEC})
  endif()
  _tunewright_write_definitions(definitions)
  list(APPEND options --definitions "${definitions}")

  # The depfile is the output. The products keep their dates unless their content changes.
  add_custom_command(OUTPUT "${folder}/export.d"
    BYPRODUCTS ${products}
    COMMAND ${tool} export ${options}
    DEPENDS "${tool_file}" "${definitions}" ${arg_CACHE} ${arg_SPEC}
    DEPFILE "${folder}/export.d"
    COMMENT "Generating ${arg_HEADER} for ${target}"
    VERBATIM)
  set(stamps "${folder}/export.d")
  _tunewright_add_check(stamps)
  add_custom_target(${name} DEPENDS ${stamps})
  add_dependencies(${target} ${name})
  target_sources(${target} PRIVATE ${products})
  target_include_directories(${target} SYSTEM PRIVATE "${folder}/include")
  target_compile_features(${target} PRIVATE cxx_std_17)
endfunction()

function(_tunewright_make_absolute variable)
  set(paths "")
  foreach(path IN LISTS ${variable})
    cmake_path(ABSOLUTE_PATH path NORMALIZE)
    list(APPEND paths "${path}")
  endforeach()
  set(${variable} "${paths}" PARENT_SCOPE)
endfunction()

# The command runs the tool with this project's compilers.
function(_tunewright_find_tool command file)
  if(TARGET Tunewright::tunewright AND NOT TUNEWRIGHT_EXECUTABLE)
    set(tool "$<TARGET_FILE:Tunewright::tunewright>")
  else()
    find_program(TUNEWRIGHT_EXECUTABLE tunewright)
    if(NOT TUNEWRIGHT_EXECUTABLE)
      message(FATAL_ERROR "tunewright_add_tunings needs the tunewright program, and this "
        "Tunewright has only its libraries. Set TUNEWRIGHT_EXECUTABLE, or commit the header that "
        "`tunewright export` writes.")
    endif()
    set(tool "${TUNEWRIGHT_EXECUTABLE}")
  endif()
  set(words "${CMAKE_COMMAND}" -E env)
  if(CMAKE_CXX_COMPILER)
    list(APPEND words "CXX=${CMAKE_CXX_COMPILER}")
  endif()
  if(CMAKE_CUDA_COMPILER)
    list(APPEND words "CUDACXX=${CMAKE_CUDA_COMPILER}")
  endif()
  if(CMAKE_EXPORT_COMPILE_COMMANDS)
    list(APPEND words "TUNEWRIGHT_COMPILE_COMMANDS=${CMAKE_BINARY_DIR}/compile_commands.json")
  endif()
  set(${command} ${words} "${tool}" PARENT_SCOPE)
  set(${file} "${tool}" PARENT_SCOPE)
endfunction()

# Empty where this project has yet to build it.
function(_tunewright_find_built_tool variable)
  set(program "${TUNEWRIGHT_EXECUTABLE}")
  if(NOT program AND TARGET Tunewright::tunewright)
    get_target_property(imported Tunewright::tunewright IMPORTED)
    if(imported)
      get_target_property(program Tunewright::tunewright LOCATION)
    endif()
  endif()
  set(${variable} "${program}" PARENT_SCOPE)
endfunction()

# tunewright_use_cub(TARGET)
# Gives TARGET <tunewright/kernels/cub/...>, and the CCCL that the cub_* specs are tuned with.
function(tunewright_use_cub target)
  _tunewright_find_built_tool(program)
  set(folder "$ENV{TUNEWRIGHT_CCCL}")
  if(program)
    execute_process(COMMAND "${CMAKE_COMMAND}" -E env "CUDACXX=${CMAKE_CUDA_COMPILER}"
      "${program}" specs cub_scan --cccl
      OUTPUT_VARIABLE folder OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  endif()
  target_include_directories(${target} BEFORE PRIVATE ${folder})
  set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES Tunewright::kernels)
endfunction()

# Links the CUDA runtime if a spec needs it. A tool that this project has yet to build cannot be asked,
# and then the runtime is linked wherever there is a toolkit.
function(_tunewright_link_cuda target options_variable)
  _tunewright_find_built_tool(program)
  set(required "")
  if(program)
    execute_process(COMMAND "${program}" specs ${ARGN} --json
      OUTPUT_VARIABLE specs COMMAND_ERROR_IS_FATAL ANY)
    if(NOT specs MATCHES "\"backend\": \"cuda\"")
      return()
    endif()
    set(required REQUIRED)
  endif()
  find_package(CUDAToolkit ${required} QUIET)
  if(NOT CUDAToolkit_FOUND)
    return()
  endif()
  set(runtime "$<UPPER_CASE:$<GENEX_EVAL:$<TARGET_PROPERTY:${target},CUDA_RUNTIME_LIBRARY>>>")
  # As a property, which suits a target whichever form of target_link_libraries it uses.
  set(library "$<IF:$<STREQUAL:${runtime},SHARED>,CUDA::cudart,CUDA::cudart_static>")
  set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES "${library}")
  get_target_property(type ${target} TYPE)
  if(type STREQUAL "STATIC_LIBRARY")
    set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_LIBRARIES "$<LINK_ONLY:${library}>")
  endif()
  get_target_property(architectures ${target} CUDA_ARCHITECTURES)
  if(architectures)
    set(${options_variable} ${${options_variable}} --arch ${architectures} PARENT_SCOPE)
  endif()
endfunction()

# This and the next two functions read the variables of tunewright_add_tunings.
function(_tunewright_write_definitions file_variable)
  get_property(enabled GLOBAL PROPERTY ENABLED_LANGUAGES)
  foreach(candidate C CXX CUDA)
    if(candidate IN_LIST enabled)
      set(language ${candidate})
    endif()
  endforeach()
  set(file "${folder}/definitions-$<CONFIG>.txt")
  file(GENERATE OUTPUT "${file}"
    CONTENT "$<JOIN:$<TARGET_PROPERTY:${target},COMPILE_DEFINITIONS>,\n>\n"
    CONDITION "$<COMPILE_LANGUAGE:${language}>" TARGET ${target})
  set(${file_variable} "${file}" PARENT_SCOPE)
endfunction()

function(_tunewright_stale_policy policy_variable places_variable)
  if(NOT DEFINED arg_STALE)
    set(arg_STALE "${TUNEWRIGHT_STALE}")
  endif()
  string(TOLOWER "${arg_STALE}" policy)
  if(NOT policy MATCHES "^(warn|error|ignore|)$")
    message(FATAL_ERROR "tunewright_add_tunings: STALE is warn, error or ignore, not '${arg_STALE}'")
  endif()
  set(places ${arg_SPEC} ${arg_CHECK})
  if(NOT arg_CHECK)
    list(TRANSFORM arg_CACHE REPLACE "/[^/]*$" "" OUTPUT_VARIABLE beside)
    list(APPEND places ${beside} "${CMAKE_CURRENT_SOURCE_DIR}")
  endif()
  set(${policy_variable} "${policy}" PARENT_SCOPE)
  set(${places_variable} "${places}" PARENT_SCOPE)
endfunction()

function(_tunewright_add_check stamps_variable)
  if(policy STREQUAL "ignore" OR NOT arg_CACHE)
    return()
  endif()
  set(options ${places} --definitions "${definitions}")
  list(TRANSFORM arg_KERNELS PREPEND "--kernel=")
  list(APPEND options ${arg_KERNELS})
  if(policy STREQUAL "error")
    list(APPEND options --strict)
  endif()
  set(stamp "${folder}/check.d")
  add_custom_command(OUTPUT "${stamp}"
    COMMAND "${CMAKE_COMMAND}" "-DTOOL=${tool}" "-DCACHES=${arg_CACHE}" "-DOPTIONS=${options}"
            "-DSTAMP=${stamp}" "-DON_STALE=${policy}"
            -P "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/TunewrightCheck.cmake"
    DEPENDS "${tool_file}" "${definitions}" ${arg_CACHE}
    DEPFILE "${stamp}"
    COMMENT "Checking the tunings of ${target} against their sources"
    VERBATIM)
  set(${stamps_variable} ${${stamps_variable}} "${stamp}" PARENT_SCOPE)
endfunction()

cmake_policy(POP)
