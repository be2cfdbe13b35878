# The Python module. A build folder holds it under python/, laid out as in the wheel.

if(NOT SKBUILD AND EXISTS "${PROJECT_SOURCE_DIR}/build/tools/python/bin/python")
  set(Python_EXECUTABLE "${PROJECT_SOURCE_DIR}/build/tools/python/bin/python" CACHE FILEPATH
    "The Python to build the module for, which must have nanobind")
endif()
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND "${Python_EXECUTABLE}" -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind CONFIG REQUIRED)

string(REPLACE "-O3" "-O2" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")
nanobind_add_module(tunewright_python NOMINSIZE NB_SUPPRESS_WARNINGS
  arrays.cpp kernel.cpp module.cpp reference.cpp)
target_link_libraries(tunewright_python PRIVATE tunewright_api)
target_compile_definitions(tunewright_python PRIVATE TUNEWRIGHT_VERSION="${PROJECT_VERSION}")
target_link_options(tunewright_python PRIVATE LINKER:--exclude-libs,ALL)
set(package "${CMAKE_CURRENT_BINARY_DIR}/tunewright")
set_target_properties(tunewright_python PROPERTIES
  OUTPUT_NAME _native LIBRARY_OUTPUT_DIRECTORY "${package}" UNITY_BUILD ${TUNEWRIGHT_UNITY})
add_dependencies(tunewright_python tunewright)

file(MAKE_DIRECTORY "${package}")
file(GLOB files CONFIGURE_DEPENDS tunewright/*.py*)
foreach(target IN LISTS files ITEMS "${PROJECT_BINARY_DIR}/bin" "${PROJECT_BINARY_DIR}/share")
  cmake_path(GET target FILENAME name)
  file(CREATE_LINK "${target}" "${package}/${name}" SYMBOLIC)
endforeach()

if(SKBUILD)
  # CMake looks beside each folder on PATH, and so finds the package in an active environment.
  install(FILES TunewrightConfig.cmake "${PROJECT_BINARY_DIR}/TunewrightConfigVersion.cmake"
    DESTINATION "${SKBUILD_DATA_DIR}/share/cmake/Tunewright")
endif()
