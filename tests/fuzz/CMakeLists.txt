# The preset `fuzz` instruments the whole build for this program, and scripts/fuzz runs it.
add_executable(fuzz EXCLUDE_FROM_ALL fuzz.cpp)
target_link_libraries(fuzz PRIVATE tunewright_api)
target_link_options(fuzz PRIVATE -fsanitize=fuzzer)
