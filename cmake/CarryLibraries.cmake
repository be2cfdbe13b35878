# Makes an install self-contained: copies the shared libraries that its programs need into its
# lib/tunewright, with their licences where dpkg knows them. Only the C and C++ runtimes stay outside.
# The copies get names of their own, since a Python process may have loaded other versions.
cmake_policy(VERSION 3.22)

function(tunewright_patch_elf)
  find_program(patchelf patchelf REQUIRED)
  execute_process(COMMAND "${patchelf}" ${ARGN} COMMAND_ERROR_IS_FATAL ANY)
endfunction()

function(tunewright_carry_licence library destination)
  execute_process(COMMAND dpkg-query --search "*/${library}" OUTPUT_VARIABLE owner ERROR_QUIET)
  string(REGEX MATCH "^[^:]+" package "${owner}")
  if(package AND EXISTS "/usr/share/doc/${package}/copyright")
    file(COPY_FILE "/usr/share/doc/${package}/copyright" "${destination}/${package}.copyright")
  endif()
endfunction()

# `built_tool` is the program in the build folder, which knows where its libraries are.
function(tunewright_carry_libraries prefix built_tool)
  file(GLOB binaries "${prefix}/bin/tunewright" "${prefix}/_native*.so")
  if(NOT binaries)
    return()
  endif()
  file(GET_RUNTIME_DEPENDENCIES EXECUTABLES "${built_tool}" RESOLVED_DEPENDENCIES_VAR libraries
    PRE_EXCLUDE_REGEXES "^(ld-linux|lib(c|m|dl|rt|pthread|gcc_s|stdc\\+\\+)\\.so)")
  set(folder "${prefix}/lib/tunewright")
  file(MAKE_DIRECTORY "${folder}")
  set(renames "")
  foreach(library IN LISTS libraries)
    cmake_path(GET library FILENAME name)
    string(REGEX REPLACE "^lib" "libtunewright_" new_name "${name}")
    file(COPY_FILE "${library}" "${folder}/${new_name}")
    tunewright_patch_elf(--set-soname "${new_name}" "${folder}/${new_name}")
    tunewright_carry_licence("${name}" "${folder}")
    list(APPEND renames --replace-needed "${name}" "${new_name}")
    list(APPEND binaries "${folder}/${new_name}")
  endforeach()
  foreach(binary IN LISTS binaries)
    cmake_path(GET binary PARENT_PATH from)
    file(RELATIVE_PATH path "${from}" "${folder}")
    tunewright_patch_elf(${renames} "${binary}")
    tunewright_patch_elf(--set-rpath "$ORIGIN/${path}" "${binary}")
  endforeach()
endfunction()

if(CPACK_TEMPORARY_DIRECTORY)
  tunewright_carry_libraries("${CPACK_TEMPORARY_DIRECTORY}" "${CPACK_TUNEWRIGHT_BUILT_TOOL}")
endif()
