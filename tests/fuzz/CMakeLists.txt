# The preset `fuzz` instruments the whole build for this program, and scripts/fuzz runs it. It has the
# .npy reader without the back ends, which would take long to compile.
add_executable(fuzz EXCLUDE_FROM_ALL fuzz.cpp "${PROJECT_SOURCE_DIR}/tuner/device/npy.cpp")
target_link_libraries(fuzz PRIVATE tunewright_api)
target_link_options(fuzz PRIVATE -fsanitize=fuzzer)
