# A GitHub workflow for your own project. It fails a pull request that makes a kernel wrong or slow.
# Its runner needs a GPU, and `warpgauge` on the PATH.
name: kernels
on: pull_request

jobs:
  gate:
    runs-on: [self-hosted]
    steps:
      - uses: actions/checkout@v4
        with: { fetch-depth: 0 }
      - run: |
          base=$(mktemp -d -p "$RUNNER_TEMP")
          git archive "origin/$GITHUB_BASE_REF" | tar -x -C "$base"
          warpgauge try "$base/first.cu" --program old || test -x old  # It may be wrong.
          warpgauge try first.cu --program new
          warpgauge compare --programs ./old ./new softplus --threshold 1 \
            --markdown "$GITHUB_STEP_SUMMARY"
