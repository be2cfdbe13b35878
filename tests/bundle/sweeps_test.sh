#!/usr/bin/env bash
# A mistake in sweeps.txt would otherwise show only on a GPU machine, hours in.
# shellcheck source=tests/bundle/fixture.sh
source "$(dirname "$0")/fixture.sh"
support=$root/scripts/bundle-support
# shellcheck source=scripts/bundle-support/steps.sh
source "$support/steps.sh"

expect_equal "$(all_kernels | sort)" \
  "$(grep -l '^backend: cuda' "$root"/configs/*.yaml | xargs -d '\n' basename -s .yaml | sort)"

# The tuner checks the workloads first, and only then misses the device.
export CUDA_VISIBLE_DEVICES=-1
while read -ra words; do
  choices=("${words[@]:2}")
  expect_status 3 "$build/bin/tunewright" tune "$root/configs/${words[1]}.yaml" --db unused.db \
    "${choices[@]/#/--workload=}"
done < <(all_sweeps && small_sweeps)
