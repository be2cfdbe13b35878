# shellcheck shell=bash
# shellcheck source=tests/manual/setups/caches.sh
source "$REPOSITORY/tests/manual/setups/caches.sh"
