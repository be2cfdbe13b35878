# shellcheck shell=bash
# A build with TUNEWRIGHT_BENCH off has nothing to run here.
[[ -e $(dirname "$(command -v tunewright)")/bench ]] || exit 0
