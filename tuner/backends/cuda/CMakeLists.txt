# nvcc compresses machine code with one or the other.
pkg_check_modules(Zstd REQUIRED IMPORTED_TARGET libzstd)
pkg_check_modules(Lz4 REQUIRED IMPORTED_TARGET liblz4)
if(NOT TUNEWRIGHT_HAS_CUDA)
  # Enough to export headers, and to inspect programs.
  set(portable architectures.cpp cuda_backend.cpp fatbin.cpp no_cuda.cpp nvcc_targets.cpp)
endif()
tunewright_add_backend(cuda USES host_backend LIBRARIES PkgConfig::Zstd PkgConfig::Lz4
  SOURCES ${portable})
set(target tunewright_cuda_backend)
tunewright_embed(${target} tunewright_prelude_signatures prelude/signatures.h)
tunewright_embed(${target} tunewright_header_launcher_cuda embedded/cuda_launcher.h)

if(TUNEWRIGHT_HAS_CUDA)
  tunewright_embed_kernels(${target} tunewright_timing_kernels timing_kernels.cu)
  tunewright_embed_kernels(${target} tunewright_buffer_kernels buffer_kernels.cu)
  tunewright_embed(${target} tunewright_prelude_nvrtc_integers prelude/nvrtc_integers.h)
  string(REPLACE "aarch64" "sbsa" platform "${CMAKE_SYSTEM_PROCESSOR}-linux")
  target_compile_definitions(${target} PRIVATE
    TUNEWRIGHT_BUILD_NVCC="${CMAKE_CUDA_COMPILER}" TUNEWRIGHT_CUDA_PLATFORM="${platform}"
    TUNEWRIGHT_BUILD_CCCL="${PROJECT_SOURCE_DIR}/build/tools/cccl-3.5")
endif()
