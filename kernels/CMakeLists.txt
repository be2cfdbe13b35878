# Users include <tunewright/kernels/...>, from a build folder as from an install.
file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/include/tunewright")
file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}" "${PROJECT_BINARY_DIR}/include/tunewright/kernels"
  SYMBOLIC)

add_library(tunewright_kernels INTERFACE)
target_include_directories(tunewright_kernels INTERFACE
  "$<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include>"
  "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
target_compile_features(tunewright_kernels INTERFACE cxx_std_17)
set_target_properties(tunewright_kernels PROPERTIES EXPORT_NAME kernels)
add_library(Tunewright::kernels ALIAS tunewright_kernels)
