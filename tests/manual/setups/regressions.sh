# shellcheck shell=bash
# shellcheck source=tests/manual/setups/tracking.sh
source "$REPOSITORY/tests/manual/setups/tracking.sh"
