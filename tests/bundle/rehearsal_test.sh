#!/usr/bin/env bash
# The three calls of gpu-check, at small sizes, with one kernel of each family.
# shellcheck source=tests/bundle/fixture.sh
source "$(dirname "$0")/fixture.sh"

"$build/bin/tunewright" devices --json >devices.json
grep -q '"backend": "cuda"' devices.json || skip "no CUDA device"
command -v dpkg-query >/dev/null || skip "dpkg-query is needed to tell whose a header is"

make_moved_bundle
# Each call has a work folder of its own, as on a fresh machine. The time is for few, shared cores.
for call in 1 2 3; do
  expect_status 0 "$bundle/scripts/gpu-check" --small --kernels radix_sort_keys,axpy,transpose \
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
expect_line "$results/bench.json" '"name": "radix_sort_keys/u64/.*/cub/'
expect_line "$results/summary.txt" ', CUDA [0-9.]+, CCCL [0-9.]+$'
for row in 'u64 keys' axpy transpose; do
  expect_line "$results/summary.txt" "^  $row, 2\^16 +1/1( +[0-9.]+){3} "
done
expect_line "$results/progress.txt" $'^(done|skipped)\t3 sanitize racecheck half_kernels_test'
expect_line "$results/example.log" ' confirmed'
expect_line "$results/variants.log" '^All [0-9]+ variants have passed'
expect_line "$results/fault.log" 'OK \] .*OnPurpose'
expect_no_line "$results/test.log" OnPurpose
"$bundle/bin/tunewright" export --db "$results/results.db" -o again.twc
cmp again.twc "$results/tunings.twc"

find_toolkit "$bundle"
toolkit=${CUDACXX%/bin/nvcc}
cd work-1/build-*/call-1
expect_libraries_within radix_sort_keys-u64/bench "$bundle" "$toolkit"

# The files that the compilers' dependency lists name, one a line. Generated ones are relative.
sed -E 's/^[^:]*: //; s/\\$//; s/([^\\]) +/\1\n/g' ./*/*.d | sed -E 's/^ +//; s/\\ / /g; /^$/d' |
  grep '^/' | sort -u | xargs -d '\n' readlink -f | sort -u >files.txt
expect_line files.txt '/kernels/radix_sort/cub_adapter.cuh$'
grep -vF -e "$scratch/" -e "$toolkit/" files.txt | xargs -d '\n' dpkg-query --search >owners.txt
expect_equal "$(grep -vE '^(libc6|linux-libc|lib(stdc\+\+|gcc)-[0-9]+)-dev:' owners.txt)" ''
