# Each run takes the history from the last one's artifact, and leaves it in its own.
# Copy this to .github/workflows/nightly.yml, and set SPECS and CACHE. The runner needs the labels
# below, a driver, a compiler for your kernels, and `tunewright` on its PATH.
name: Nightly

on:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:
    inputs:
      accept:
        description: Benchmarks whose change or absence to accept; * stands for any text
      renamed_to:
        description: For one benchmark that was renamed, the name that last night's run gave it
      note:
        description: Why

permissions:
  actions: read
  contents: read

# Two runs at once would each leave a history without the other.
concurrency: nightly

env:
  SPECS: kernels/*.yaml
  CACHE: tunings.twc

defaults:
  run:
    shell: bash

jobs:
  bench:
    if: github.ref_name == github.event.repository.default_branch || github.event_name == 'schedule'
    runs-on: [self-hosted, linux, gpu]
    timeout-minutes: 300
    steps:
      - uses: actions/checkout@v6

      # If this cannot be found out, the job ends here rather than start a new history.
      - name: Find the last history
        id: last
        uses: actions/github-script@v8
        with:
          result-encoding: string
          script: |
            const artifacts = await github.paginate(github.rest.actions.listArtifactsForRepo,
              {...context.repo, name: "history", per_page: 100});
            const isOurs = ({expired, workflow_run: run}) => !expired &&
              run.head_repository_id === run.repository_id &&
              `refs/heads/${run.head_branch}` === context.ref;
            const [last] = artifacts.filter(isOurs).sort((a, b) => b.created_at.localeCompare(a.created_at));
            if (!last) core.warning("There is no history yet, so this run starts one.");
            return last ? String(last.workflow_run.id) : "";

      - uses: actions/download-artifact@v8
        if: steps.last.outputs.result != ''
        with:
          name: history
          path: nightly
          run-id: ${{ steps.last.outputs.result }}
          github-token: ${{ github.token }}

      # A slip here must not cost the night's run. It fails the job at the end.
      - name: Accept
        id: accept
        if: inputs.accept != ''
        continue-on-error: true
        env:
          BENCHMARKS: ${{ inputs.accept }}
          RENAMED_TO: ${{ inputs.renamed_to }}
          NOTE: ${{ inputs.note }}
        run: |
          tunewright track accept --db nightly/history.db \
            --note "$NOTE" ${RENAMED_TO:+--renamed-to "$RENAMED_TO"} -- "$BENCHMARKS"

      - name: Benchmark and check
        run: |
          # shellcheck disable=SC2086 # SPECS is a list of patterns
          tunewright nightly $SPECS --cache "$CACHE" --db nightly/history.db

      - name: Write the summary
        if: ${{ !cancelled() && hashFiles('nightly/summary.md') != '' }}
        run: cat nightly/summary.md >>"$GITHUB_STEP_SUMMARY"

      - name: Keep the history
        uses: actions/upload-artifact@v7
        if: ${{ !cancelled() && hashFiles('nightly/summary.md') != '' }}
        with:
          name: history
          path: nightly/history.db
          retention-days: 90
          overwrite: true

      - name: Keep the report
        uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: report
          path: |
            nightly/report.html
            nightly/run.json
          overwrite: true

      - name: Tell that nothing was accepted
        if: ${{ !cancelled() && steps.accept.outcome == 'failure' }}
        run: echo "::error::Nothing was accepted. The step Accept says why." && exit 1
