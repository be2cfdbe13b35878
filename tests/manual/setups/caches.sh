# shellcheck shell=bash
# A tuned example, and a cache of the same winners: `cache diff` would fail on any other.
cp "$REPOSITORY"/examples/transpose_c/transpose.{h,yaml} .
tunewright tune transpose.yaml --db results.db --workload n=64 --budget 2
tunewright export --db results.db -o old.twc
