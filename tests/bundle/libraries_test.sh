#!/usr/bin/env bash
# A moved bundle's programs run, and load only its own libraries and the C and C++ run times.
# shellcheck source=tests/bundle/fixture.sh
source "$(dirname "$0")/fixture.sh"

mkdir precious
expect_status 2 "$root/scripts/bundle" --build "$build" precious
expect_line out.txt 'is not a bundle'

make_moved_bundle
added_libraries_of "$bundle/bin/tunewright" >libraries.txt
expect_line libraries.txt '^libyaml-cpp'
for file in "$bundle"/bin/* "$bundle"/lib/*.so*; do expect_libraries_within "$file" "$bundle"; done
for program in "$bundle"/bin/*_test; do "$program" --gtest_list_tests >/dev/null; done

# This starts a worker, which must find the libraries too, and the machine's compiler.
XDG_CACHE_HOME=$scratch expect_status 0 "$bundle/bin/tunewright" tune \
  "$bundle/configs/host_sort.yaml" --db host.db --budget 1 --workload T=u32 --workload n=1000
expect_line out.txt 'New trials: 1 ok'
