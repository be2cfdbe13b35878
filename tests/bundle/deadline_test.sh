#!/usr/bin/env bash
# A step that hangs costs only its own time.
# shellcheck source=tests/bundle/fake_bundle.sh
source "$(dirname "$0")/fake_bundle.sh"

use_plan <<'PLAN'
[1]
4 sweep dot T=f16
4 export
8 bench dot
[2]
300 sweep axpy T=f16
300 sweep dot T=bf16
PLAN

# hang_in SPEC: its sweep ignores a request to stop, and so does its child.
hang_in() {
  cat >does/tunewright <<SCRIPT
if [[ \$1 == tune && \$* == *$1* ]]; then
  trap '' TERM
  sleep 600 &
  echo \$! >"$scratch/child"
  wait
fi
[[ \$1 != export || \$2 != --db ]] || exit 1
SCRIPT
}

expect_child_to_end() {
  local state
  for _ in {1..100}; do
    state=$(cut -d' ' -f3 "/proc/$(<child)/stat" 2>/dev/null) && [[ $state != Z ]] || return 0
    sleep 0.1
  done
  fail 1 "the step's child is still running"
}

# With no winner to export, the default is benchmarked all the same.
hang_in T=f16
started=$SECONDS
expect_status 1 gpu_check --slice 16
((SECONDS - started < 16)) || fail 1 "the call took $((SECONDS - started)) s"
expect_child_to_end
unpack_archive
expect_line archive/summary.txt '^  failed: 1 sweep dot T=f16 \(stopped after [12] s'
expect_line archive/progress.txt $'^done\t1 bench dot'

# A call that is interrupted leaves the archive of its last finished step, and goes on from there.
hang_in T=bf16
rm child
bundle/scripts/gpu-check --output out --slice 600 >out.txt &
until [[ -s child ]]; do kill -0 $! && sleep 0.1; done
kill $!
wait $! || expect_equal $? 130
expect_child_to_end
unpack_archive
expect_line archive/progress.txt $'^done\t2 sweep axpy'
expect_no_line archive/progress.txt 'T=bf16'
# A sweep gets half of its time, with what the step before it has left.
expect_line calls.txt 'axpy.yaml .* --time-limit (14[0-9]|150) '
expect_line calls.txt 'T=bf16 --time-limit (29[0-9]|300) '
