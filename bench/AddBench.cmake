# tunewright_add_bench(NAME [CACHE files...] [ONLY kernel[/type]...] [ARCHITECTURES list...]
#                      [WHOLE_HARNESS])
#
# A bench program with the winners of the given tuning caches. With ONLY, it holds just those
# kernels, or those types of them, and is built only when asked for by name: its caches need not
# exist before then. It then compiles its own share of CUB and Thrust, unless WHOLE_HARNESS says
# that the harness, which has all of it, is built anyway.
function(tunewright_add_bench name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "WHOLE_HARNESS" "" "CACHE;ONLY;ARCHITECTURES")
  set(here "${CMAKE_CURRENT_FUNCTION_LIST_DIR}")
  add_executable(${name} "${here}/tuned/host_context.cpp")
  _tunewright_generate_tunings(${name} "${arg_CACHE}")

  set(families host radix_sort half shared_memory)
  if(arg_ONLY)
    _tunewright_families_of(families ${arg_ONLY})
    list(JOIN arg_ONLY "," words)
    # In a file, since nvcc splits a definition on its command line at each comma.
    set(selection "${CMAKE_CURRENT_BINARY_DIR}/${name}_only.h")
    file(CONFIGURE OUTPUT "${selection}" CONTENT "#define TUNEWRIGHT_BENCH_ONLY \"${words}\"\n")
    target_compile_options(${name} PRIVATE "SHELL:-include \"${selection}\"")
    set_target_properties(${name} PROPERTIES EXCLUDE_FROM_ALL ON EXPORT_COMPILE_COMMANDS OFF)
  else()
    set(arg_WHOLE_HARNESS ON)
  endif()
  if(arg_WHOLE_HARNESS)
    target_link_libraries(${name} PRIVATE tunewright_bench_harness)
  else()
    target_link_libraries(${name} PRIVATE tunewright_bench_main tunewright_bench_core)
  endif()

  if(host IN_LIST families)
    target_sources(${name} PRIVATE "${here}/tuned/host.cpp")
    list(REMOVE_ITEM families host)
  endif()
  if(TUNEWRIGHT_HAS_CUDA)
    foreach(family IN LISTS families)
      target_sources(${name} PRIVATE "${here}/tuned/${family}.cu")
      if(NOT arg_WHOLE_HARNESS)
        target_sources(${name} PRIVATE "${here}/libraries/${family}.cu")
      endif()
    endforeach()
    tunewright_set_bench_architectures(${name} ${arg_ARCHITECTURES})
  endif()
  # As the tuner compiles variants, whatever the build type.
  target_compile_options(${name} PRIVATE -O3 "$<$<COMPILE_LANGUAGE:CXX>:-falign-functions=64>")
endfunction()

# tunewright_set_bench_architectures(TARGET [architectures...])
#
# Each architecture costs minutes, and only the GPU's own runs the code that was tuned. So the
# default is that one or, where there is no GPU, the first of the project's.
function(tunewright_set_bench_architectures target)
  if(ARGN)
    set(architectures ${ARGN})
  elseif(TUNEWRIGHT_BENCH_ARCHITECTURES)
    set(architectures ${TUNEWRIGHT_BENCH_ARCHITECTURES})
  elseif(CMAKE_CUDA_ARCHITECTURES_NATIVE MATCHES "^[0-9]")
    set(architectures ${CMAKE_CUDA_ARCHITECTURES_NATIVE})
  else()
    list(GET CMAKE_CUDA_ARCHITECTURES 0 architectures)
  endif()
  set_target_properties(${target} PROPERTIES CUDA_ARCHITECTURES "${architectures}")
endfunction()

# The folders of kernels/ that hold the given kernels, as their specs say.
function(_tunewright_families_of result)
  set(families "")
  foreach(word IN LISTS ARGN)
    string(REGEX REPLACE "/.*" "" kernel "${word}")
    set(spec "${PROJECT_SOURCE_DIR}/configs/${kernel}.yaml")
    if(NOT EXISTS "${spec}")
      message(FATAL_ERROR "bench has no kernel '${kernel}': there is no ${spec}")
    endif()
    file(STRINGS "${spec}" source REGEX "^source:")
    string(REGEX REPLACE ".*kernels/([^/]+)/.*" "\\1" family "${source}")
    list(APPEND families ${family})
  endforeach()
  set(${result} ${families} PARENT_SCOPE)
endfunction()

# Every spec is exported, so that a kernel that no cache holds still has its default.
function(_tunewright_generate_tunings target caches)
  file(GLOB specs CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/configs/*.yaml")
  set(files "")
  set(names "")
  foreach(cache IN LISTS caches)
    cmake_path(ABSOLUTE_PATH cache BASE_DIRECTORY "${PROJECT_SOURCE_DIR}" NORMALIZE)
    list(APPEND files "${cache}")
    string(REPLACE "${PROJECT_SOURCE_DIR}/" "" cache "${cache}")
    list(APPEND names "${cache}")
  endforeach()
  tunewright_add_tunings(${target} CACHE ${files} SPEC ${specs} NO_LAUNCHERS STALE ignore)

  list(JOIN names " " names)
  if(names STREQUAL "")
    set(names none)
  endif()
  target_compile_definitions(${target} PRIVATE
    "$<$<COMPILE_LANGUAGE:CXX>:TUNEWRIGHT_BENCH_CACHE=\"${names}\">")
endfunction()
