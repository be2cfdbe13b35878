#!/usr/bin/env bash
# The three calls of the real plan, each on a fresh machine that is given only the archive.
# shellcheck source=tests/bundle/fake_bundle.sh
source "$(dirname "$0")/fake_bundle.sh"

expect_status 0 gpu_check --work first
expect_steps describe test sweep export bench
expect_line out.txt 'Run this again for call 2'
expect_line calls.txt '^tunewright tune .*/radix_sort_keys.yaml .*=T=u64 --workload=n=2\*\*24 '
expect_line calls.txt '^tunewright tune .*/axpy.yaml .*=T=f16 --workload=n=2\*\*26 '
expect_line calls.txt '^radix_sort_test .*--gtest_filter=-\*OnPurpose\*$'
expect_no_line calls.txt 'color=no --gtest_filter=\*OnPurpose'

expect_status 0 gpu_check --work second
expect_line out.txt '^Going on from out/big-gpu-2.tar.gz'
expect_steps describe sweep export bench

expect_status 0 gpu_check --work third
expect_steps describe sanitize example variants operator test fault
expect_line out.txt '^No step is left'
expect_line calls.txt '^python3 .*/torch_operator/gated.py --sizes'
for tool in memcheck racecheck; do
  expect_line calls.txt "^compute-sanitizer --tool $tool .*/half_kernels_test .*=-\*OnPurpose\*$"
done
expect_equal "$(sed -n 's/^== 3 test //p' out.txt | xargs)" 'cuda_cli_test other_test'
expect_equal "$(grep -v speedups calls.txt | tail -n 1)" 'cuda_cli_test --gtest_color=no --gtest_filter=*OnPurpose*'

# The last archive still holds what the earlier calls made.
unpack_archive
expect_line archive/results.db '^radix_sort_keys'
expect_line archive/results.db '^transpose'
expect_line archive/bench.json '"axpy/f16"'
expect_line archive/bench.json '"softmax"'
expect_equal "$(grep -c radix_sort_keys/u64 archive/bench.json)" 1
expect_line archive/test.log '^== 1 test half_kernels_test'
expect_line archive/summary.txt '^Big GPU \(2\), CUDA 13.0.88, CCCL 3.0.1$'
expect_line archive/summary.txt ' 0 skipped, 0 failed$'
ls archive/{tunings.twc,trials.csv,devices.json}

expect_status 0 gpu_check --work third
expect_steps

# The long run adds sweeps, and also ends with the faults.
expect_status 0 gpu_check --work third --all --kernels histogram
expect_steps describe sweep export bench
expect_status 0 gpu_check --work third --all --list
expect_line out.txt '^left +long sweep radix_sort_pairs'
expect_equal "$(tail -n 1 out.txt)" 'done    3 fault cuda_cli_test'
