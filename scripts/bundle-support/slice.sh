# Runs the steps of gpu-check within a time limit. A slice is the steps that run in one go.
# shellcheck shell=bash disable=SC2154 # gpu-check sets the variables

# Between asking a step to stop and killing it.
readonly grace_seconds=2

# run_for SECONDS COMMAND..., which leaves no process of the command's group behind
run_for() {
  local status=0 group
  # timeout leads its own process group, which a signal to ours would miss.
  timeout --kill-after="$grace_seconds" "$@" </dev/null &
  group=$!
  trap 'kill "$group"; wait; kill -KILL -- "-$group" 2>/dev/null || true; exit 130' INT TERM HUP
  wait "$group" || status=$?
  trap - INT TERM HUP
  kill -KILL -- "-$group" 2>/dev/null || true
  return "$status"
}

# What the latest step printed to a log.
last_output() { tac "$1" | sed '/^== /,$d' | tac; }

# run_step STEP DEADLINE, by the clock of $SECONDS
run_step() {
  local words log state note status=0 started=$SECONDS seconds=$(($2 - SECONDS - grace_seconds))
  ((seconds > 0)) || seconds=1
  read -ra words <<<"$1"
  log=$results/${words[1]}.log
  echo "== $1" | tee -a "$log"
  step_seconds=$seconds run_for "$seconds" "$support/run-step" "${words[@]}" >>"$log" 2>&1 ||
    status=$?
  if ((status == 0)); then
    state='done' note="$((SECONDS - started)) s"
  elif ((status == skipped_status)); then
    state=skipped note=$(tail -n 1 "$log")
  elif ((SECONDS - started >= seconds)); then
    state=failed note="stopped after $seconds s; see ${log##*/}"
  else
    state=failed note="status $status; see ${log##*/}"
  fi
  record_step "$state" "$1" "$note"
  if [[ $state == failed ]]; then last_output "$log" | tail -n 15 | sed 's/^/   | /'; fi
  echo "   $state: $note"
}

# Runs a call's next steps: as many as fit in `slice_seconds` from START, and at least one. With
# --all, where no limit on the whole applies, each step has a slice to itself.
#
# What is left of the slice is divided among the steps by their seconds in the plan, and a step is
# stopped at the end of its part. So it gets what earlier steps left, and never what later ones need.
# run_slice CALL START
run_slice() {
  local step left steps=() total=0 used=0 begin end=$(($2 + slice_seconds))
  reopen_steps "$1"
  mapfile -t left < <(steps_in_state left "$1")
  for step in "${left[@]}"; do
    if ((${#steps[@]} > 0)); then
      if $all || ((total + ${seconds_of[$step]} > slice_seconds)); then break; fi
    fi
    steps+=("$step")
    ((total += ${seconds_of[$step]}))
  done
  begin=$SECONDS
  # Only a lone step can be longer than a slice.
  if ((total > slice_seconds)); then end=$((begin + total)); fi
  for step in "${steps[@]}"; do
    ((used += ${seconds_of[$step]}))
    if [[ $step != "${steps[0]}" ]] && ((SECONDS + grace_seconds >= end)); then break; fi
    run_step "$step" $((begin + (end - begin) * used / total))
    # After every step, in case the next one takes the machine down.
    write_archive
  done
}
