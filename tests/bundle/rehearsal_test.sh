#!/usr/bin/env bash
# The three calls of gpu-check, at small sizes, with one kernel of each family.
# shellcheck source=tests/bundle/fixture.sh
source "$(dirname "$0")/fixture.sh"

"$build/bin/tunewright" devices --json >devices.json
grep -q '"backend": "cuda"' devices.json || skip "no CUDA device"

make_moved_bundle
# Each call has a work folder of its own, as on a fresh machine. The time is for few, shared cores.
for call in 1 2 3; do
  expect_status 0 "$bundle/scripts/gpu-check" --small --kernels radix_sort_keys,axpy,transpose,cub_scan \
    --tests half_kernels_test,cuda_cli_test --jobs 1 --slice 2000 --work "work-$call"
  expect_line out.txt "^== $call describe"
done
expect_line out.txt '^No step is left'

mkdir results
tar -xzf ./*-small.tar.gz -C results
results=$(echo results/*-small)
expect_line "$results/test.log" 'PASSED.* [1-9][0-9]* tests'
expect_line "$results/devices.json" '"backend": "cuda"'
expect_line "$results/trials.csv" 'transpose'
expect_line "$results/bench.json" '"name" ?: "radix_sort_keys/u64/.*/cub/'
expect_line "$results/summary.txt" ', CUDA [0-9.]+, CCCL [0-9.]+$'
for row in radix_sort_keys/u64 axpy/f16 transpose/f16 cub_scan/u32; do
  expect_line "$results/summary.txt" "^ *$row/.* [0-9.]+% +[0-9.]+x .*match=exact"
done
expect_line "$results/progress.txt" $'^(done|skipped)\t3 sanitize racecheck half_kernels_test'
expect_line "$results/example.log" ' confirmed'
expect_line "$results/variants.log" '^All [0-9]+ variants have passed'
expect_line "$results/fault.log" 'OK \] .*OnPurpose'
expect_no_line "$results/test.log" 'RUN .*OnPurpose'
"$bundle/bin/tunewright" export --db "$results/results.db" -o again.twc
cmp again.twc "$results/tunings.twc"
