# Runs the steps of gpu-check a time slice at a time, and remembers how each one ended.
# shellcheck shell=bash disable=SC2154 # gpu-check sets the variables

# Leaves time to stop a step and write the archive within 9 minutes.
readonly cut_off_seconds=510 grace_seconds=10

# Prints done, failed or left.
state_of() {
  local state
  for state in 'done' failed; do
    if grep -qxF "$state $1" "$progress"; then
      echo "$state"
      return
    fi
  done
  echo left
}

list_steps() {
  local step
  for step in "${steps[@]}"; do printf '%-6s %s\n' "$(state_of "$step")" "$step"; done
}

steps_in_state() { list_steps | sed -n "s/^$1  *//p"; }

# forget_steps PATTERN, of a whole line of the progress file
forget_steps() { sed -Ei "/^$1\$/d" "$progress"; }

# Runs a command until the slice is cut off, which gives the status 124.
within_slice() {
  local seconds=$((slice_start + cut_off_seconds - SECONDS)) status=0
  ((seconds > 0)) || return 124
  # timeout leads its own process group, which a signal to ours would miss.
  timeout --kill-after="$grace_seconds" "$seconds" "$@" &
  trap 'kill $!; wait; exit 130' INT TERM HUP
  wait $! || status=$?
  trap - INT TERM HUP
  return "$status"
}

# What the latest step printed to a log.
last_output() { tac "$1" | sed '/^== /,$d' | tac; }

# run_step STEP IS_FIRST
run_step() {
  local words log status=0 started=$SECONDS
  read -ra words <<<"$1"
  log=$results/${words[0]}.log
  echo "== $1" | tee -a "$log"
  "${words[0]}_step" "${words[@]:1}" >>"$log" 2>&1 || status=$?
  if ((status == 0)); then
    echo "done $1" >>"$progress"
    echo "   done in $((SECONDS - started)) s"
  elif ((SECONDS - slice_start < cut_off_seconds)); then
    echo "failed $1" >>"$progress"
    last_output "$log" | tail -n 15 | sed 's/^/   | /'
    echo "   failed with status $status; see $log"
  elif $2; then
    # Left as it is, it might hold up every later slice.
    echo "failed $1" >>"$progress"
    echo "   failed: a whole slice was too short for it"
  else
    echo "   cut off; it goes on in the next slice"
  fi
}

run_slice() {
  local step is_first=true
  slice_start=$SECONDS
  # A step may undo later ones, so each is looked up only when its turn comes.
  for step in "${steps[@]}"; do
    [[ $(state_of "$step") == left ]] || continue
    $is_first || ((SECONDS - slice_start + $(expected_seconds "$step") <= slice_seconds)) || break
    run_step "$step" "$is_first"
    [[ $(state_of "$step") != left ]] || break
    is_first=false
  done
}

# Fails if a step has.
report_state() {
  local left failed step seconds=0
  mapfile -t left < <(steps_in_state left)
  mapfile -t failed < <(steps_in_state failed)
  for step in "${left[@]}"; do ((seconds += $(expected_seconds "$step"))); done
  if ((${#left[@]} > 0)); then
    echo "Steps left: ${#left[@]} of ${#steps[@]}, with $(((seconds + 59) / 60)) minutes allowed." \
      "Run this again for the next: ${left[0]}"
  else
    echo "No step is left."
  fi
  ((${#failed[@]} > 0)) || return 0
  printf 'Failed, until --retry: %s\n' "${failed[@]}"
  return 1
}
