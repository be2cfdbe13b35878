# Each folder is a library, listed after all that it may use.

find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(SQLite3 3.35 REQUIRED)
find_package(Threads REQUIRED)
pkg_check_modules(JsonCpp REQUIRED IMPORTED_TARGET GLOBAL jsoncpp)
pkg_check_modules(XxHash REQUIRED IMPORTED_TARGET libxxhash)
pkg_check_modules(YamlCpp REQUIRED IMPORTED_TARGET yaml-cpp)

# The tuner mostly waits for compilers and devices, and -O3 would only slow its own build.
string(REPLACE "-O3" "-O2" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")
add_compile_definitions(TUNEWRIGHT_VERSION="${PROJECT_VERSION}")

# tunewright_add_part(FOLDER SOURCES files... [USES folders...] [LIBRARIES targets...])
function(tunewright_add_part folder)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;CUDA_SOURCES;NO_CUDA_SOURCES;USES;LIBRARIES")
  if(TUNEWRIGHT_HAS_CUDA)
    list(APPEND arg_SOURCES ${arg_CUDA_SOURCES})
  else()
    list(APPEND arg_SOURCES ${arg_NO_CUDA_SOURCES})
  endif()
  list(TRANSFORM arg_SOURCES PREPEND "${folder}/")
  list(TRANSFORM arg_USES PREPEND "tunewright_")
  add_library(tunewright_${folder} STATIC ${arg_SOURCES})
  target_link_libraries(tunewright_${folder} PUBLIC tunewright_options ${arg_USES} ${arg_LIBRARIES})
endfunction()

tunewright_add_part(expression
  SOURCES expression.cpp functions.cpp lexer.cpp operators.cpp parser.cpp suggest.cpp value.cpp)
tunewright_add_part(cache SOURCES bytes.cpp twc_format.cpp USES expression)
tunewright_add_part(support
  SOURCES errors.cpp files.cpp hash.cpp interrupt.cpp json.cpp process.cpp shared_library.cpp
  USES expression
  LIBRARIES fmt::fmt PkgConfig::JsonCpp PkgConfig::XxHash ${CMAKE_DL_LIBS})
tunewright_add_part(spec
  SOURCES read_arguments.cpp read_build.cpp read_callees.cpp read_space.cpp read_spec.cpp scope.cpp
          select.cpp spec.cpp yaml_loader.cpp yaml_node.cpp
  USES support
  LIBRARIES PkgConfig::YamlCpp)
tunewright_add_part(space SOURCES awkward.cpp space.cpp USES spec)
tunewright_add_part(judge SOURCES patterns.cpp statistics.cpp stopping.cpp USES support)
tunewright_add_part(search SOURCES strategy.cpp USES space judge)
tunewright_add_part(devices
  SOURCES device_info.cpp host_info.cpp
  CUDA_SOURCES cuda_driver.cpp cuda_handles.cpp cuda_info.cpp
  NO_CUDA_SOURCES no_cuda.cpp
  USES cache support)
tunewright_add_part(timing
  SOURCES host_timer.cpp profiler_range.cpp sampler.cpp
  CUDA_SOURCES cuda_timer.cpp
  USES devices judge)
tunewright_add_part(backends
  SOURCES backend.cpp bind.cpp elf.cpp entry.cpp function_program.cpp npy.cpp toolchain.cpp
          wrapper.cpp host/host_device.cpp host/host_toolchain.cpp
  CUDA_SOURCES cuda/cubin.cpp cuda/cuda_device.cpp cuda/kernel_program.cpp cuda/nvcc.cpp
               cuda/nvrtc.cpp cuda/nvrtc_job.cpp cuda/toolkit.cpp
  NO_CUDA_SOURCES cuda/no_cuda.cpp
  USES spec timing)
tunewright_add_part(worker
  SOURCES argument_set.cpp expected_output.cpp guarded_buffer.cpp protocol.cpp serve.cpp
          station.cpp worker.cpp
  USES backends)
tunewright_add_part(store
  SOURCES database.cpp records.cpp schema.cpp sqlite.cpp
  USES cache judge
  LIBRARIES SQLite::SQLite3)
tunewright_add_part(run
  SOURCES batch.cpp compile_cache.cpp compile_only.cpp compile_pool.cpp confirm.cpp definition.cpp
          other_sizes.cpp race.cpp sweep.cpp target.cpp test_bed.cpp trial_log.cpp tuner.cpp
  USES search store worker
  LIBRARIES Threads::Threads)
tunewright_add_part(exchange SOURCES collect.cpp cpp_text.cpp csv.cpp header.cpp USES store)
tunewright_add_part(report SOURCES status_line.cpp table.cpp units.cpp USES support)

tunewright_embed(tunewright_backends tunewright_prelude_calls backends/prelude/calls.h)
tunewright_embed(tunewright_backends tunewright_prelude_signatures backends/prelude/signatures.h)
tunewright_embed(tunewright_exchange tunewright_device_model cache/device_model.h)
tunewright_embed(tunewright_exchange tunewright_this_device cache/this_device.h)
tunewright_embed(tunewright_exchange tunewright_header_support exchange/header_support.h)

if(TUNEWRIGHT_HAS_CUDA)
  # Headers only: the driver and NVRTC are loaded at run time.
  target_include_directories(tunewright_devices SYSTEM PUBLIC ${CUDAToolkit_INCLUDE_DIRS})
  tunewright_embed_kernels(tunewright_timing tunewright_timing_kernels timing/timing_kernels.cu)
  tunewright_embed_kernels(tunewright_backends tunewright_buffer_kernels
    backends/cuda/buffer_kernels.cu)
  tunewright_embed(tunewright_backends tunewright_prelude_nvrtc_integers
    backends/prelude/nvrtc_integers.h)
  string(REPLACE "aarch64" "sbsa" platform "${CMAKE_SYSTEM_PROCESSOR}-linux")
  target_compile_definitions(tunewright_backends PRIVATE
    TUNEWRIGHT_BUILD_NVCC="${CMAKE_CUDA_COMPILER}" TUNEWRIGHT_CUDA_PLATFORM="${platform}")
endif()

add_executable(tunewright
  cli/cache_show.cpp cli/compile.cpp cli/console.cpp cli/devices.cpp cli/export.cpp cli/main.cpp
  cli/space.cpp cli/tune.cpp)
target_link_libraries(tunewright PRIVATE tunewright_run tunewright_exchange tunewright_report
  CLI11::CLI11)
# The option parser's header takes three times as long to compile with optimisation.
set_source_files_properties(cli/main.cpp PROPERTIES COMPILE_OPTIONS -O0)
