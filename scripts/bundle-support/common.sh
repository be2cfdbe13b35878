# What the bundle's scripts share.
# shellcheck shell=bash

# shellcheck disable=SC2034 # the scripts that source this file read them
{
  # A GPU test that faults or hangs the device on purpose says so in its name, and runs last.
  readonly fault_tests='*OnPurpose*'
  # The exit status of a step that cannot run on this machine.
  readonly skipped_status=77
}

# fail STATUS MESSAGE
fail() {
  echo "${0##*/}: $2" >&2
  exit "$1"
}

# Finds the toolkit for the bundle at $1. Exports CUDACXX, so that the tuner uses the same compiler,
# and sets `cuda_runtime` to the toolkit's library.
find_toolkit() {
  local nvcc toolkit wanted
  nvcc=$(command -v "${CUDACXX:-nvcc}") ||
    nvcc=$(command -v "${CUDACXX:-${CUDA_HOME:-/usr/local/cuda}/bin/nvcc}") ||
    fail 3 "no CUDA compiler: put nvcc on PATH, or set CUDA_HOME"
  # The nvcc on PATH may be a script that calls the real one.
  toolkit=$("$nvcc" --dryrun -x cu -E /dev/null 2>&1 | sed -n 's|^#\$ _HERE_=\(.*\)/bin$|\1|p') ||
    fail 3 "$nvcc does not run: is g++ on PATH?"
  toolkit=$(readlink -f "$toolkit")
  export CUDACXX=$toolkit/bin/nvcc
  wanted=$(basename "$1"/lib/libcudart.so.*)
  for cuda_runtime in "$toolkit"/{lib64,lib,lib/*,targets/*/lib}/"$wanted"; do
    if [[ -f $cuda_runtime ]]; then return; fi
  done
  fail 3 "$toolkit has no $wanted: the bundle needs a toolkit of major version ${wanted##*.}"
}

# Prints, for example, "CUDA 13.0.88, CCCL 3.0.1". NVCC_PREPEND_FLAGS may have chosen another CCCL
# than the toolkit's, so the compiler is asked. It runs in another folder, as it does for the tuner.
toolkit_versions() {
  local cuda cccl
  read -r cuda cccl < <(
    cd / && printf '%s\n' '#include <cub/version.cuh>' \
      'versions __CUDACC_VER_MAJOR__ __CUDACC_VER_MINOR__ __CUDACC_VER_BUILD__ CUB_VERSION' |
      "$CUDACXX" -x cu -E -Xcompiler -P - |
      awk '$1 == "versions" { print $2 "." $3 "." $4, $5 }'
  ) || fail 3 "$CUDACXX cannot read CUB's headers, with NVCC_PREPEND_FLAGS='${NVCC_PREPEND_FLAGS-}'"
  echo "CUDA $cuda, CCCL $((cccl / 100000)).$((cccl / 100 % 1000)).$((cccl % 100))"
}

# The shared libraries that a program was linked with, and theirs, as lines of `NAME PATH`. Those of
# the machine's C library, compiler and driver are left out, since they must match it.
added_libraries_of() {
  env -u LD_PRELOAD -u LD_LIBRARY_PATH ldd "$1" |
    sed -nE '/^\s*lib(c|m|dl|rt|pthread|gcc_s|stdc\+\+|cuda)\.so/d
      s/^\s*(\S+) => (.*) \(0x.*/\1 \2/p
      s/^\s*(\S+) => not found/\1/p'
}
