#!/usr/bin/env bash
# gpu-check from end to end, at small sizes, with one kernel of each family.
# shellcheck source=tests/bundle/fixture.sh
source "$(dirname "$0")/fixture.sh"

"$build/bin/tunewright" devices --json >devices.json
grep -q '"backend": "cuda"' devices.json || skip "no CUDA device"
command -v dpkg-query >/dev/null || skip "dpkg-query is needed to tell whose a header is"

make_moved_bundle
gpu_check() {
  "$bundle/scripts/gpu-check" --small --kernels radix_sort_keys,axpy,transpose \
    --tests half_kernels_test --jobs 1 "$@"
}
expect_status 0 gpu_check --slice 1
expect_line out.txt '^Steps left: 8 of 9'
expect_status 0 gpu_check --all
expect_line out.txt '^No step is left'

mkdir results
tar -xzf ./*-small.tar.gz -C results
results=$(echo results/*-small)
expect_line "$results/test.log" 'PASSED.* [1-9][0-9]* tests'
expect_line "$results/devices.json" '"backend": "cuda"'
expect_line "$results/trials.csv" 'transpose'
expect_line "$results/bench.json" '"name": "radix_sort_keys/u64/.*/cub/'
expect_line "$results/bench.json" '"label": "match=nearest'
for row in 'u64 keys' 'every sort' axpy transpose; do
  expect_line "$results/summary.txt" "^  $row"
done
"$bundle/bin/tunewright" export --db "$results/results.db" -o again.twc
cmp again.twc "$results/tunings.twc"

find_toolkit "$bundle"
toolkit=${CUDACXX%/bin/nvcc}
cd gpu-check-work/build-*
expect_libraries_within ./bench "$bundle" "$toolkit"

# The files that the compilers' dependency lists name, one a line.
sed -E 's/^[^:]*: //; s/\\$//; s/([^\\]) +/\1\n/g' ./*.d | sed -E 's/^ +//; s/\\ / /g; /^$/d' |
  sort -u | xargs -d '\n' readlink -f | sort -u >files.txt
expect_line files.txt '/kernels/radix_sort/cub_adapter.cuh$'
grep -vF -e "$scratch/" -e "$toolkit/" files.txt | xargs -d '\n' dpkg-query --search >owners.txt
expect_equal "$(grep -vE '^(libc6|linux-libc|lib(stdc\+\+|gcc)-[0-9]+)-dev:' owners.txt)" ''
