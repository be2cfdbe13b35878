#!/usr/bin/env bash
# Each check of call 3 fails when it should, and says so when it cannot run.
# shellcheck source=tests/bundle/fake_bundle.sh
source "$(dirname "$0")/fake_bundle.sh"

# expect_outcome STEP STATUS NOTE_PATTERN
expect_outcome() {
  printf '[3]\n60 %s\n' "$1" | use_plan
  rm -rf out gpu-check-work
  expect_status "$2" gpu_check
  unpack_archive
  expect_line archive/summary.txt "^  $3"
}

sanitize='sanitize memcheck half_kernels_test'
# shellcheck disable=SC2016 # the stand-in expands it
echo '[[ $7 != *_test ]] || { "${@:7}"; exit 1; }' >does/compute-sanitizer
expect_outcome "$sanitize" 1 "failed: 3 $sanitize"
echo 'echo Device not supported && exit 1' >does/compute-sanitizer
expect_outcome "$sanitize" 0 "skipped: 3 $sanitize \(compute-sanitizer cannot run"
expect_line archive/sanitize.log '^Device not supported'

verdict=never_timed expect_outcome example 1 'failed: 3 example'
version=3.9.6 expect_outcome example 0 'skipped: 3 example \(cmake 3.9.6 is older'
echo 'exit 1' >does/python3
expect_outcome operator 0 'skipped: 3 operator \(there is no PyTorch'
# shellcheck disable=SC2016 # the stand-in expands it
echo '[[ $1 == -c ]] || exit 1' >does/python3
expect_outcome operator 1 'failed: 3 operator'
passed=559 expect_outcome variants 1 'failed: 3 variants'
expect_line archive/variants.log '559 of 560 variants'

# A machine with only the programs that docs/gpu-machines.md asks for.
mkdir bare
for name in awk basename bash cat cut dirname env flock grep gzip ls mkdir mv nproc paste readlink rm \
  sed tail tar tee timeout touch tr wc; do
  ln -s "$(command -v "$name")" bare
done
rm toolkit/bin/compute-sanitizer
export PATH=$scratch/bare
expect_outcome "$sanitize" 0 'skipped: .*compute-sanitizer was not found'
expect_outcome example 0 'skipped: 3 example \(cmake was not found'
