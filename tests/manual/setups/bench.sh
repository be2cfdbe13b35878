# shellcheck shell=bash
[[ -e $(dirname "$(command -v tunewright)")/bench ]] || { echo "bench is not built" && exit 77; }
