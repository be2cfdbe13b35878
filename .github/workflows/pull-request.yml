name: Pull request

on:
  pull_request:
    types: [opened, synchronize, reopened, labeled, unlabeled]

permissions:
  contents: read

concurrency:
  group: pull-request-${{ github.ref }}
  cancel-in-progress: true

defaults:
  run:
    shell: bash

jobs:
  test:
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 90
    steps:
      - run: apt-get update -qq && apt-get install -y -qq git
      - uses: actions/checkout@v6
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: scripts/test
      - run: scripts/lint

  # Both sides run on one machine, in one job. It is a shared one, hence the wide threshold.
  compare:
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 45
    steps:
      - run: apt-get update -qq && apt-get install -y -qq git
      - uses: actions/checkout@v6
        with:
          path: new
          fetch-depth: 2
      # The checkout is a merge into the target branch as it is now. The event's base may be older,
      # and would add other people's changes to the comparison.
      - name: Check out the merge's first parent
        run: git -c safe.directory='*' -C new worktree add --detach ../old HEAD^1

      - name: Build both sides
        run: |
          new/scripts/setup --minimal --no-cuda
          for side in old new; do
            (
              cd "$side"
              cmake --preset release -DTUNEWRIGHT_CUDA=OFF -DTUNEWRIGHT_TESTS=OFF
              cmake --build --preset release --target tunewright bench
            )
          done

      - name: Run the host entries
        run: |
          for side in old new; do
            # Status 1 is for failed entries, which the comparison lists.
            "$side/build/release/bin/bench" --benchmark_filter='^(host_.*/n:(65536|1048576)/|cache/)' \
              --benchmark_repetitions=15 --benchmark_enable_random_interleaving=true \
              --benchmark_min_time=0.1 "--benchmark_out=$side.json" || test $? = 1
          done

      - name: Compare
        env:
          ALLOW_MISSING: ${{ contains(github.event.pull_request.labels.*.name, 'removes-benchmarks') && 'yes' || '' }}
        run: |
          new/build/release/bin/tunewright compare old.json new.json --threshold 10 \
            --markdown summary.md ${ALLOW_MISSING:+--allow-missing}

      - name: Write the summary
        if: ${{ !cancelled() && hashFiles('summary.md') != '' }}
        run: cat summary.md >>"$GITHUB_STEP_SUMMARY"

      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: comparison
          path: |
            old.json
            new.json
