#!/usr/bin/env bash
# The summary of made-up runs, whose ratios are known.
# shellcheck source=tests/bundle/fixture.sh
source "$(dirname "$0")/fixture.sh"

# Writes lines of `NAME TIME PERCENT_OF_COPY MATCH` as Google Benchmark would. No time is an error.
report() {
  local name time percent match separator=''
  printf '{\n  "context": {\n    "cuda_device": "%s"\n  },\n  "benchmarks": [' "$1"
  while read -r name time percent match; do
    printf '%s\n    {\n      "name": "%s/manual_time",\n' "$separator" "$name"
    [[ -n $time ]] || printf '      "error_occurred": true,\n'
    printf '      "real_time": %e,\n      "percent_of_copy": %e,\n' "${time:-0}" "${percent:-0}"
    printf '      "label": "match=%s"\n    }' "$match"
    separator=,
  done
  printf '\n  ]\n}\n'
}

report 'Made-up GPU' >sorts.json <<'END'
radix_sort_keys/u64/n:65536/entropy:1.0/default 50 1
radix_sort_keys/u64/n:65536/entropy:1.0/tuned 80 1 nearest
radix_sort_keys/u64/n:65536/entropy:1.0/cub 100 1
radix_sort_keys/u64/n:16777216/entropy:1.0/default 100 1
radix_sort_keys/u64/n:16777216/entropy:1.0/tuned 100 1 exact
radix_sort_keys/u64/n:16777216/entropy:1.0/cub 144 1
radix_sort_keys/u64/n:16777216/entropy:1.0/thrust 999 1
radix_sort_keys/u64/n:16777216/entropy:0.544/default 225 1
radix_sort_keys/u64/n:16777216/entropy:0.544/tuned 100 1 exact
radix_sort_keys/u64/n:16777216/entropy:0.544/cub 100 1
radix_sort_keys/f64/n:65536/entropy:1.0/default 100 1
radix_sort_keys/f64/n:65536/entropy:1.0/tuned
radix_sort_keys/f64/n:65536/entropy:1.0/cub 100 1
radix_sort_pairs/u64/u32/n:16777216/entropy:1.0/default 200 1
radix_sort_pairs/u64/u32/n:16777216/entropy:1.0/tuned 144 1 exact
radix_sort_pairs/u64/u32/n:16777216/entropy:1.0/cub 100 1
END
report 'Another' >others.json <<'END'
axpy/f16/n:65536/default 1 10
axpy/f16/n:65536/tuned 1 10 exact
axpy/f16/n:67108864/default 1 25
axpy/f16/n:67108864/tuned 1 81 exact
axpy/bf16/n:67108864/default 1 100
axpy/bf16/n:67108864/tuned 1 100 none
softmax/f16/rows:524288/columns:128/default 1 16
softmax/f16/rows:524288/columns:128/tuned 1 64 exact
softmax/f16/rows:2048/columns:32768/default 1 100
softmax/f16/rows:2048/columns:32768/tuned 1 100 exact
softmax/f16/rows:32/columns:32768/default 1 7
softmax/f16/rows:32/columns:32768/tuned 1 7 exact
END

awk -f "$root/scripts/bundle-support/join-runs.awk" sorts.json others.json >joined.json
# shellcheck disable=SC2016 # CMake's variables
printf '%s\n' 'file(READ joined.json text)' 'string(JSON count LENGTH "${text}" benchmarks)' \
  'message("${count}")' >count.cmake
expect_equal "$(cmake -P count.cmake 2>&1)" 28

expect_equal "$(awk -f "$root/scripts/bundle-support/summarize.awk" joined.json | tr -s ' ')" \
  "
Speed over stock CUB tuned default winner lowest target
 u64 keys, 2^16 0/1 2.000 1.250 1.250 lowest 0.99
 u64 keys, 2^24 2/2 0.800 1.200 1.000 winner 1.10, lowest 0.99
 u64/u32 pairs, 2^24 1/1 0.500 0.694 0.694 lowest 0.99

Percent of copy bandwidth tuned default winner lowest target
 axpy, 2^26 1/2 50.0 90.0 81.0 lowest 92
 softmax, 2^26 2/2 40.0 80.0 64.0 lowest 85

Entries that failed or were skipped: 1"
