# A scratch folder as the working directory, and the checks that these tests share.
# shellcheck shell=bash
set -euo pipefail

root=$(readlink -f "$(dirname "${BASH_SOURCE[0]}")/../..")
build=$(readlink -f "$1")
# shellcheck source=scripts/bundle-support/common.sh
source "$root/scripts/bundle-support/common.sh"

scratch=$(readlink -f "$(mktemp -d)")
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

skip() { fail 77 "skipped: $1"; }

# expect_line FILE PATTERN
expect_line() { grep -qE -- "$2" "$1" || fail 1 "no line of $1 matches '$2':"$'\n'"$(<"$1")"; }

# expect_no_line FILE PATTERN
expect_no_line() {
  if [[ ! -f $1 ]] || grep -E -- "$2" "$1"; then fail 1 "$1 is missing, or matches '$2'"; fi
}

# expect_equal ACTUAL EXPECTED
expect_equal() { [[ $1 == "$2" ]] || fail 1 "expected:"$'\n'"$2"$'\n'"but got:"$'\n'"$1"; }

# Runs a command, with all that it prints in out.txt.
# expect_status STATUS COMMAND...
expect_status() {
  local status=0
  "${@:2}" 2>&1 | tee out.txt || status=$?
  ((status == $1)) || fail 1 "'${*:2}' ended with status $status, not $1"
}

# Sets `bundle` to one that is no longer where it was made.
make_moved_bundle() {
  bundle="$scratch/moved bundle"
  "$root/scripts/bundle" --build "$build" made
  mv made "$bundle"
}

# expect_libraries_within PROGRAM FOLDER...
expect_libraries_within() {
  local name path folder
  while read -r name path; do
    for folder in "${@:2}"; do
      if [[ -n $path && $(readlink -f "$path") == "$folder"/* ]]; then continue 2; fi
    done
    fail 1 "$1 takes $name from '$path'"
  done < <(added_libraries_of "$1")
}
