# Remembers how the steps of gpu-check ended. A line of the progress file is a state (done, skipped
# or failed), a step and a note, between tabs. A step that has no line is left.
# shellcheck shell=bash disable=SC2154 # gpu-check sets the variables

# record_step STATE STEP NOTE
record_step() { printf '%s\t%s\t%s\n' "$@" >>"$progress"; }

# forget_steps FIELD VALUE, where field 1 is the state and 2 the step
forget_steps() {
  awk -F'\t' -v field="$1" -v value="$2" '$field != value' "$progress" >"$progress.partial"
  mv "$progress.partial" "$progress"
}

# Reads steps, and prints each after its state.
with_states() {
  awk -F'\t' 'FILENAME != "-" { state[$2] = $1; next }
    { printf "%-7s %s\n", $0 in state ? state[$0] : "left", $0 }' "$progress" -
}

# steps_in_state STATE CALL...
steps_in_state() { steps_of "${@:2}" | with_states | sed -n "s/^$1  *//p"; }

# Makes steps of a call due again: an export and the benchmarks follow any new sweep.
reopen_steps() {
  local state step kind is_stale=false
  while read -r state step; do
    read -r _ kind _ <<<"$step"
    if [[ $kind =~ ^(export|bench)$ ]] && $is_stale; then forget_steps 2 "$step"; fi
    if [[ $kind =~ ^(sweep|export)$ && $state == left ]]; then is_stale=true; fi
  done <<<"$(steps_of "$1" | with_states)"
}
