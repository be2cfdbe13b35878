#!/usr/bin/env bash
# Runs scripts/nightly with the tunewright and bench in the folder given.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
bin=$1
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
export XDG_CACHE_HOME=$scratch/cache

# night STATUS TEXT_OF_THE_SUMMARY OPTION...
night() {
  local status=0
  CUDA_VISIBLE_DEVICES='' "$root/scripts/nightly" --bin "$bin" --db "a history/h.db" --out "the night" \
    --repetitions 2 --filter "${filter-^host_axpy/f16/n:65536/(default|tuned)}" "${@:3}" \
    -- --benchmark_min_time=2x >log 2>&1 || status=$?
  ((status == $1)) && grep -q "$2" "the night/summary.md" && return
  echo "expected status $1 and '$2', but the status was $status:"
  cat log "the night/summary.md"
  exit 1
}

night 0 '^## No regression$'
grep -q host_axpy "the night/report.html"
filter=^host_axpy/f16/n:65536/default night 1 '^| host_axpy/f16/n:65536/tuned'
grep -q '1 missing' "the night/report.html"
filter=nothing night 2 'did not finish'
test ! -e "the night/report.html"

# A cache of a kernel with a shipped name and another source is stale.
echo 'void f(int* y) { y[0] = 1; }' >f.cpp
cat >f.yaml <<'END'
name: host_axpy
backend: host
source: f.cpp
function: f
parameters: {idle: [1]}
arguments: [{name: y, type: i32, size: 1, role: out}]
END
"$bin/tunewright" tune f.yaml --db f.db >log 2>&1
"$bin/tunewright" export --db f.db -o f.twc >log
night 0 '^### A tuning cache is stale' --cache f.twc
grep -q 'over 3 runs' "the night/summary.md"
grep -qx 'A tuning cache is stale' log
