# What kernels/half/portability.h decides under each compiler, and that the kernels then compile.

get_filename_component(root "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
list(TRANSFORM CUDAToolkit_INCLUDE_DIRS PREPEND -I OUTPUT_VARIABLE toolkit_includes)
set(every_kernel "${CMAKE_CURRENT_LIST_DIR}/every_kernel.cu")
set(probe "${CMAKE_CURRENT_LIST_DIR}/portability_probe.cpp")

# expect_decision(NAME F16 BF16 SOURCE COMPILER OPTIONS...)
function(expect_decision name f16 bf16 source)
  add_test(NAME Portability.${name}
    COMMAND ${ARGN} "-I${root}" -DEXPECTED_F16=${f16} -DEXPECTED_BF16=${bf16} "${source}")
  set_tests_properties(Portability.${name} PROPERTIES LABELS host)
endfunction()

set(nvcc "${CMAKE_CUDA_COMPILER}" -std=c++17 -Werror=all-warnings)
if(CMAKE_CUDA_HOST_COMPILER)
  list(APPEND nvcc -ccbin "${CMAKE_CUDA_HOST_COMPILER}")
endif()
expect_decision(NvccHasBothTypesWithoutImplicitConversions 1 1 "${every_kernel}"
  ${nvcc} -ptx -arch=sm_75 -o with_half.ptx
  -D__CUDA_NO_HALF_CONVERSIONS__ -D__CUDA_NO_HALF_OPERATORS__ -D__CUDA_NO_BFLOAT16_CONVERSIONS__)
expect_decision(KernelsCompileWithBothTypesSwitchedOff 0 0 "${every_kernel}"
  ${nvcc} -ptx -arch=sm_90 -o without_half.ptx -DTUNEWRIGHT_HAS_F16=0)
if(TUNEWRIGHT_FULL_TESTS)
  foreach(arch IN LISTS TUNEWRIGHT_TESTED_ARCHITECTURES)
    expect_decision(KernelsCompileForSm${arch} 1 1 "${every_kernel}"
      ${nvcc} -cubin -arch=sm_${arch} -o sm_${arch}.cubin)
  endforeach()
endif()

add_executable(nvrtc_compile nvrtc_compile.cpp)
target_link_libraries(nvrtc_compile PRIVATE tunewright_options CUDA::nvrtc)
expect_decision(NvrtcHasBothTypes 1 1 "${every_kernel}"
  $<TARGET_FILE:nvrtc_compile> -std=c++17 -arch=compute_90 ${toolkit_includes})
expect_decision(NvrtcWithoutToolkitHeadersHasNeither 0 0 "${every_kernel}"
  $<TARGET_FILE:nvrtc_compile> -std=c++20 -arch=compute_75)

find_program(TUNEWRIGHT_CLANG NAMES clang++-19)
# lint_include holds a header that clang expects and CUDA 13 dropped.
set(clang "${TUNEWRIGHT_CLANG}" -x cuda -std=c++17 -fsyntax-only --cuda-device-only
  "--cuda-path=${CUDAToolkit_BIN_DIR}/.." -Wno-unknown-cuda-version
  "-I${root}/cmake/lint_include" ${toolkit_includes})
expect_decision(ClangHasBothTypes 1 1 "${every_kernel}" ${clang} --cuda-gpu-arch=sm_80)
expect_decision(ClangHasNeitherBeforeSm53 0 0 "${probe}" ${clang} --cuda-gpu-arch=sm_52 -E -o
  clang_sm_52.ii -Wno-unused-command-line-argument)
if(NOT TUNEWRIGHT_CLANG)
  set_tests_properties(Portability.ClangHasBothTypes Portability.ClangHasNeitherBeforeSm53
    PROPERTIES DISABLED ON)
endif()

set(host "${CMAKE_CXX_COMPILER}" -std=c++17)
expect_decision(HostCompilerHasBothTypesWithToolkitHeaders 1 1 "${probe}"
  ${host} -fsyntax-only ${toolkit_includes})
expect_decision(CudaVersionAloneGivesNeither 0 0 "${probe}"
  ${host} -fsyntax-only -nostdinc -DCUDA_VERSION=13000)

# Compilers that are not at hand, as their sets of macros. These are only preprocessed.
set(pretend ${host} -M -MG ${toolkit_includes} -DCUDA_VERSION=13000)
set(nvcc_12_0 -D__NVCC__ -D__CUDACC_VER_MAJOR__=12 -D__CUDACC_VER_MINOR__=0)
expect_decision(NvcxxHasNeither 0 0 "${probe}" ${pretend} -D__NVCOMPILER -D_NVHPC_CUDA)
expect_decision(NvcxxCanBeOverruled 1 1 "${probe}" ${pretend} -D__NVCOMPILER
  -DTUNEWRIGHT_HAS_F16=1)
expect_decision(NvccWithNvcxxAsHostHasBoth 1 1 "${probe}" ${pretend} -D__NVCOMPILER ${nvcc_12_0})
expect_decision(OldNvccHasNoBf16BeforeSm80 1 0 "${probe}" ${pretend} ${nvcc_12_0}
  -D__CUDA_ARCH_LIST__=750,900)
expect_decision(OldestArchitectureDecidesForEveryPass 0 0 "${probe}" ${pretend} ${nvcc_12_0}
  -D__CUDA_ARCH_LIST__=520,900 -D__CUDA_ARCH__=900)
