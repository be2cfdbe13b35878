# Each folder is a library, listed after all that it may use.

# Asked for a version, some packages accept no later major one.
macro(tunewright_find_package name oldest)
  find_package(${name} REQUIRED CONFIG)
  if(${name}_VERSION VERSION_LESS ${oldest})
    message(FATAL_ERROR "Tunewright needs ${name} ${oldest} or later, but ${${name}_DIR} has "
      "${${name}_VERSION}. CMAKE_PREFIX_PATH chooses another.")
  endif()
endmacro()

tunewright_find_package(CLI11 2.1)
tunewright_find_package(Eigen3 3.4)
tunewright_find_package(fmt 8.1)
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(ZLIB REQUIRED)
pkg_check_modules(JsonCpp REQUIRED IMPORTED_TARGET GLOBAL jsoncpp>=1.9.5)
pkg_check_modules(Sqlite REQUIRED IMPORTED_TARGET sqlite3>=3.35)
pkg_check_modules(XxHash REQUIRED IMPORTED_TARGET libxxhash>=0.8)
pkg_check_modules(YamlCpp REQUIRED IMPORTED_TARGET yaml-cpp>=0.7)

# The tuner mostly waits for compilers and devices, and -O3 would only slow its own build.
string(REPLACE "-O3" "-O2" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")
add_compile_definitions(TUNEWRIGHT_VERSION="${PROJECT_VERSION}")
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")

# tunewright_add_part(FOLDER [USES folders...] [LIBRARIES targets...] [SOURCES files...])
function(tunewright_add_part folder)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "USES;LIBRARIES;SOURCES")
  if(NOT arg_SOURCES)
    file(GLOB_RECURSE arg_SOURCES CONFIGURE_DEPENDS "${folder}/*.cpp")
  endif()
  list(TRANSFORM arg_USES PREPEND "tunewright_")
  add_library(tunewright_${folder} STATIC ${arg_SOURCES})
  target_link_libraries(tunewright_${folder} PUBLIC tunewright_options ${arg_USES} ${arg_LIBRARIES})
endfunction()

# The same from a back end's own folder. Its no_*.cpp is built only where SOURCES names it.
function(tunewright_add_backend name)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  list(FILTER sources EXCLUDE REGEX "/no_[a-z]+.cpp$")
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "USES;LIBRARIES;SOURCES")
  if(arg_SOURCES)
    set(sources ${arg_SOURCES})
  endif()
  tunewright_add_part(${name}_backend USES ${arg_USES} LIBRARIES ${arg_LIBRARIES} SOURCES ${sources})
endfunction()

add_subdirectory(cache)
# The Python module links these libraries too.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_UNITY_BUILD ${TUNEWRIGHT_UNITY})
set(CMAKE_UNITY_BUILD_BATCH_SIZE 12)
tunewright_add_part(support
  USES expression
  LIBRARIES fmt::fmt PkgConfig::JsonCpp PkgConfig::XxHash ZLIB::ZLIB ${CMAKE_DL_LIBS})
tunewright_add_part(spec USES support LIBRARIES PkgConfig::YamlCpp)
tunewright_add_part(space USES spec)
tunewright_add_part(judge USES support)
tunewright_add_part(search USES space judge)
target_link_libraries(tunewright_search PRIVATE Eigen3::Eigen)
# Eigen takes long enough to compile for each of its sources to want a core.
set_target_properties(tunewright_search PROPERTIES UNITY_BUILD OFF)
tunewright_add_part(device USES cache judge spec)
tunewright_add_part(compile USES device LIBRARIES Threads::Threads)
foreach(backend host cuda opencl)
  add_subdirectory(backends/${backend})
endforeach()
tunewright_add_part(worker USES device)
tunewright_add_part(store USES cache judge LIBRARIES PkgConfig::Sqlite)
tunewright_add_part(evaluate USES compile search store worker)
tunewright_add_part(tune USES evaluate)
tunewright_add_part(cluster USES tune)
tunewright_add_part(tunings USES evaluate)
include(codegen/Codegen.cmake)
tunewright_add_part(interchange USES store space)
tunewright_add_part(draft USES evaluate)
tunewright_add_part(track USES store LIBRARIES Threads::Threads)
include(report/Report.cmake)
tunewright_add_part(api
  USES cluster codegen cuda_backend draft interchange opencl_backend report)

tunewright_embed(tunewright_compile tunewright_prelude_pointees compile/prelude/pointees.h)
tunewright_embed(tunewright_compile tunewright_prelude_calls
  compile/prelude/host_floats.h compile/prelude/calls.h compile/prelude/structs.h)
if(TUNEWRIGHT_HAS_CUDA)
  # Headers only: NVTX, the driver and NVRTC are loaded at run time.
  target_include_directories(tunewright_device SYSTEM PUBLIC ${CUDAToolkit_INCLUDE_DIRS})
endif()

file(GLOB commands CONFIGURE_DEPENDS cli/*.cpp)
list(FILTER commands EXCLUDE REGEX "/main.cpp$")
# Objects, since each command registers itself and nothing else refers to it.
add_library(tunewright_cli OBJECT ${commands})
target_link_libraries(tunewright_cli PUBLIC tunewright_google_benchmark PRIVATE CLI11::CLI11)
add_executable(tunewright cli/main.cpp)
target_link_libraries(tunewright PRIVATE tunewright_cli)
# The option parser's header takes three times as long to compile with optimisation.
set_source_files_properties(cli/options.cpp PROPERTIES COMPILE_OPTIONS -O0)
