# The steps of gpu-check. A step is a line of words: `NAME ARGUMENT...` calls NAME_step.
# shellcheck shell=bash disable=SC2154 # gpu-check sets the variables

all_sweeps() { grep '^[0-9]' "$support/sweeps.txt"; }
all_kernels() { all_sweeps | awk '!seen[$2]++ { print $2 }'; }
all_tests() { (cd "$bundle/bin" && printf '%s\n' *_test); }

# is_chosen NAME LIST, where an empty list chooses all
is_chosen() { [[ -z $2 || ,$2, == *,"$1",* ]]; }

# Each kernel's first sweep, for one type, at sizes that fill a few tiles.
small_sweeps() {
  all_sweeps | awk '!seen[$2]++' |
    sed -E 's/,[^ ]*//g; s/ n=[^ ]*/ n=8195/; s/ (rows|columns)=[^ ]*/ \1=136/g'
}

# What bench is compiled for: `all`, or words such as axpy and radix_sort_keys/u64.
bench_selection() {
  local name type
  if ! $small; then
    echo "${kernels:-all}"
    return
  fi
  small_sweeps | while read -r _ name type _; do
    if is_chosen "$name" "$kernels"; then echo "$name/${type#T=}"; fi
  done | paste -sd,
}

plan_steps() {
  local name seconds choices
  for name in $(all_tests); do
    if is_chosen "$name" "$tests"; then echo "test $name"; fi
  done
  if ! $finish; then
    if $small; then small_sweeps; else all_sweeps; fi | while read -r seconds name choices; do
      if is_chosen "$name" "$kernels"; then echo "sweep $seconds $name $choices"; fi
    done
  fi
  echo export
  echo "build $(bench_selection)"
  for name in $(all_kernels); do
    if is_chosen "$name" "$kernels"; then echo "bench $name"; fi
  done
}

expected_seconds() {
  case $1 in
    sweep*) cut -d' ' -f2 <<<"$1" ;;
    export) echo 5 ;;
    build* | bench\ radix_sort*) echo 240 ;;
    *) echo 60 ;;
  esac
}

# Makes the export, and all that follows from it, due again.
forget_export() { forget_steps '[a-z]* (export|build .*|bench .*)'; }

test_step() {
  within_slice "$bundle/bin/$1" --gtest_color=no || return
  # A program that cannot reach the GPU skips every test, and succeeds.
  ! last_output "$results/test.log" | grep -F '[  PASSED  ] 0 tests'
}

sweep_step() {
  local options=(--time-limit "$1" --jobs "$jobs") spec=$bundle/configs/$2.yaml
  shift 2
  if $small; then options+=(--budget 3); fi
  forget_export
  within_slice "$tunewright" tune "$spec" --db "$results/results.db" "${options[@]}" \
    "${@/#/--workload=}"
}

export_step() {
  # What was measured with other winners must not lie beside these.
  forget_export
  rm -rf "$build" "$results"/{bench.json,summary.txt}
  mkdir -p "$build/runs"
  "$tunewright" export --db "$results/results.db" -o "$results/trials.csv" &&
    "$tunewright" export --db "$results/results.db" -o "$results/tunings.twc"
}

build_step() {
  forget_steps '[a-z]* build .*'
  within_slice "$support/rebuild-bench" "$results/tunings.twc" "$architecture" "$1" "$build" "$jobs"
}

bench_step() {
  local run=$build/runs/$1.json filter=^$1/ sampling=0.3 status=0
  if $small; then filter+='.*(n:65536|rows:(64|256)/columns:(256|1024))/' sampling=1x; fi
  within_slice "$build/bench" --benchmark_filter="$filter" --benchmark_min_time="$sampling" \
    --benchmark_out="$run.partial" || status=$?
  # Status 1 is for an entry that failed; the report is whole all the same.
  ((status <= 1)) || return "$status"
  mv "$run.partial" "$run" &&
    awk -f "$support/join-runs.awk" "$build"/runs/*.json >"$results/bench.json" &&
    awk -f "$support/summarize.awk" "$results/bench.json" >"$results/summary.txt" &&
    return "$status"
}
