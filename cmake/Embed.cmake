# Puts files into a program, so that it is all that has to be copied to another machine.

# Defines `extern "C" const char SYMBOL[]` as the bytes of the files and a zero.
function(tunewright_embed target symbol)
  set(files "")
  foreach(file IN LISTS ARGN)
    cmake_path(ABSOLUTE_PATH file NORMALIZE)
    list(APPEND files "${file}")
  endforeach()
  set(source "${CMAKE_CURRENT_BINARY_DIR}/${symbol}.cpp")
  add_custom_command(OUTPUT "${source}"
    COMMAND "${CMAKE_COMMAND}" "-DINPUTS=${files}" "-DOUTPUT=${source}" "-DSYMBOL=${symbol}"
            -P "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/WriteBytes.cmake"
    DEPENDS ${files} "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/WriteBytes.cmake"
    VERBATIM)
  target_sources(${target} PRIVATE "${source}")
endfunction()

# The same for a CUDA file's kernels: machine code for every major architecture, so that a driver
# older than the toolkit need not compile PTX, and PTX for the GPUs to come.
function(tunewright_embed_kernels target symbol file)
  set(fatbin "${CMAKE_CURRENT_BINARY_DIR}/${symbol}.fatbin")
  add_custom_command(OUTPUT "${fatbin}"
    COMMAND "${CMAKE_CUDA_COMPILER}" -fatbin -std=c++20 -arch=all-major
            -gencode=arch=compute_75,code=compute_75 -Wno-deprecated-gpu-targets
            "$<$<BOOL:${TUNEWRIGHT_WERROR}>:-Werror=all-warnings>" "-I${PROJECT_SOURCE_DIR}"
            -MD -MF "${fatbin}.d" -o "${fatbin}" "${CMAKE_CURRENT_SOURCE_DIR}/${file}"
    DEPENDS "${file}"
    DEPFILE "${fatbin}.d"
    COMMAND_EXPAND_LISTS VERBATIM)
  tunewright_embed(${target} ${symbol} "${fatbin}")
endfunction()
