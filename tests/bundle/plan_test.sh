#!/usr/bin/env bash
# A mistake in a plan would otherwise show only on a GPU machine.
# shellcheck source=tests/bundle/fixture.sh
source "$(dirname "$0")/fixture.sh"

support=$root/scripts/bundle-support
# shellcheck source=scripts/bundle-support/plan.sh
source "$support/plan.sh"

kinds_by_call() { plan_lines | awk '!seen[$1, $3]++ { print $1, $3 }'; }
plan=$support/plan-small.txt
kinds_of_small_plan=$(kinds_by_call)
plan=$support/plan.txt
expect_equal "$kinds_of_small_plan" "$(kinds_by_call)"

expect_equal "$(all_kernels | sort)" \
  "$(grep -l '^backend: cuda' "$root"/configs/*.yaml | xargs -d '\n' basename -s .yaml | sort)"

# The tuner checks the workloads first, and only then misses the device.
export CUDA_VISIBLE_DEVICES=-1
slice_seconds=$("$root/scripts/gpu-check" --help | sed -nE 's/^  --slice .*\[([0-9]+)\]$/\1/p')
((slice_seconds < 480)) || fail 1 "a call of $slice_seconds s is not under 8 minutes"
for plan in "$support"/plan{,-small}.txt; do
  expect_equal "$(plan_lines | awk -v most="$slice_seconds" \
    '$1 != "long" && (sum[$1] += $2) > most { print "too late:", $0 }')" ''

  while read -r call _ _ kernel rest; do
    read -ra choices <<<"$rest"
    expect_status 3 "$build/bin/tunewright" tune "$root/configs/$kernel.yaml" --db unused.db \
      "${choices[@]/#/--workload=}"

    # The same call benchmarks every type that it tunes.
    benchmarked=,$(kernels='' benchmarks_of "$call"),
    types=$(grep -oE '\bT=\S+' <<<"$rest") ||
      types=$(sed -nE 's/.*\bT: \[([^]]*)\].*/\1/p' "$root/configs/$kernel.yaml")
    for type in $(tr , ' ' <<<"${types#T=}"); do
      [[ $benchmarked == *",$kernel,"* || $benchmarked == *",$kernel/$type,"* ]] ||
        fail 1 "$plan: call $call tunes $kernel/$type, and has no bench step for it"
    done
  done < <(plan_lines | awk '$3 == "sweep"')
done

# The last variant is loaded after the worker has unloaded the others.
most=$(sed -nE 's/.* kMostPrograms = ([0-9]+);/\1/p' "$root"/tuner/worker/*)
"$build/bin/tunewright" space "$support/many_variants.yaml" --json >space.json
valid=$(sed -nE 's/^ *"valid": ([0-9]+),?$/\1/p' space.json)
((${most:?} + 1 < valid)) || fail 1 "a worker keeps $most variants loaded, and the sweep has $valid"
