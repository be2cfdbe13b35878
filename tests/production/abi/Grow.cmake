# cmake -DSOURCE=checkout -DOUTPUT=folder -P Grow.cmake
#
# Writes the library's C layer as a later release would have it: each struct with a field more. It
# adds up the new inputs, and hands the sum out in each new output.
cmake_policy(VERSION 3.22)

function(edit variable pattern replacement)
  string(REGEX REPLACE "${pattern}" "${replacement}" edited "${${variable}}")
  if(edited STREQUAL "${${variable}}")
    message(FATAL_ERROR "Nothing in the ${variable} matches ${pattern}")
  endif()
  set(${variable} "${edited}" PARENT_SCOPE)
endfunction()

file(READ "${SOURCE}/tuner/cache/include/tunewright/cache.h" header)
file(READ "${SOURCE}/tuner/cache/c_structs.h" versions)
file(READ "${SOURCE}/tuner/cache/c_api.cpp" functions)

foreach(struct device options signature choice)
  string(TOUPPER ${struct} name)
  string(REGEX MATCH "TW_${name}_VERSION ([0-9]+)" version "${header}")
  math(EXPR next "${CMAKE_MATCH_1} + 1")
  edit(header "${version}" "TW_${name}_VERSION ${next}")
  edit(header "} tw_${struct};" "  int64_t grown;\n} tw_${struct};")
  edit(header "(#define TW_${name}_INIT[^#]*[0-9L])}\n" "\\1, 21}\n")
  edit(versions "(kEnds{[^}]*tw_${struct}[^}]*)}" "\\1, TUNEWRIGHT_END_OF(tw_${struct}, grown)}")
endforeach()

edit(functions "thread_local char" "std::int64_t grown_sum;\nthread_local char")
edit(functions "(\\*kernel =[ \n]+new)" "grown_sum = target.grown + settings.grown;\n\\1")
edit(functions "write_struct\\(" "write_grown(")
edit(functions "(struct HostInC)" "template <class Struct>
void write_grown(Struct ours, Struct* theirs, std::size_t size) {
  ours.grown = grown_sum;
  write_struct(ours, theirs, size);
}\n\\1")
string(APPEND functions "extern \"C\" TW_API int64_t tw_grown_sum() { return grown_sum; }\n")

file(WRITE "${OUTPUT}/tunewright/cache.h" "#define TW_GROWN\n${header}")
file(WRITE "${OUTPUT}/tuner/cache/c_structs.h" "${versions}")
file(WRITE "${OUTPUT}/c_api.cpp" "${functions}")
