# Turns a plan file into steps. A step is a line of words: its call, its kind and its arguments.
# shellcheck shell=bash disable=SC2154 # gpu-check sets the variables

# Prints the plan's lines as `CALL SECONDS KIND ARGUMENT...`.
plan_lines() { awk '/^\[/ { call = substr($1, 2, length($1) - 2) } /^[0-9]/ { print call, $0 }' "$plan"; }

all_kernels() { plan_lines | awk '$3 == "sweep" && !seen[$4]++ { print $4 }'; }
all_tests() { (cd "$bundle/bin" && printf '%s\n' *_test); }

# is_chosen NAME LIST, where an empty list chooses all
is_chosen() { [[ -z $2 || ,$2, == *,"$1",* ]]; }

# Prints the chosen kernels that a call benchmarks, between commas.
benchmarks_of() {
  local call kind program
  plan_lines | while read -r call _ kind program; do
    if [[ "$call $kind" == "$1 bench" ]] && is_chosen "${program%/*}" "$kernels"; then
      echo "$program"
    fi
  done | paste -sd,
}

has_fault_tests() {
  [[ $("$bundle/bin/$1" --gtest_list_tests --gtest_filter="$fault_tests") == *$'\n  '* ]]
}

# add_step SECONDS STEP
add_step() {
  planned_steps+=("$2")
  seconds_of[$2]=$1
}

# add_program_steps CALL SECONDS ACTION PATTERN...
add_program_steps() {
  local call=$1 seconds=$2 action=$3 pattern program programs=()
  for pattern in "${@:4}"; do
    for program in $(all_tests); do
      # shellcheck disable=SC2053 # it is a pattern
      [[ $program == $pattern && -z ${is_taken[$action $program]-} ]] || continue
      is_chosen "$program" "$tests" || continue
      [[ $action != fault ]] || has_fault_tests "$program" || continue
      is_taken[$action $program]=yes
      programs+=("$program")
    done
  done
  for program in "${programs[@]}"; do
    add_step $((seconds / ${#programs[@]})) "$call $action $program"
  done
}

# Fills the array `planned_steps` and the map `seconds_of` with the steps that the options choose.
read_plan() {
  local call seconds kind arguments words
  local -A is_taken=()
  declare -ga planned_steps=()
  # shellcheck disable=SC2034 # slice.sh reads it
  declare -gA seconds_of=()
  while read -r call seconds kind arguments; do
    read -ra words <<<"$arguments"
    case $kind in
      test | fault) add_program_steps "$call" "$seconds" "$kind" "${words[@]}" ;;
      sanitize) add_program_steps "$call" "$seconds" "$kind ${words[0]}" "${words[@]:1}" ;;
      sweep | bench)
        if [[ $kind == sweep ]] && $finish; then continue; fi
        is_chosen "${words[0]%/*}" "$kernels" || continue
        add_step "$seconds" "$call $kind $arguments"
        ;;
      export) [[ -z $(benchmarks_of "$call") ]] || add_step "$seconds" "$call $kind" ;;
      *) add_step "$seconds" "$call $kind" ;;
    esac
  done < <(plan_lines)
}

# steps_of CALL...
steps_of() {
  local call step
  for call; do
    for step in "${planned_steps[@]}"; do
      if [[ $step == "$call "* ]]; then echo "$step"; fi
    done
  done
}
