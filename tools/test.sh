#!/usr/bin/env bash
# Installs what is missing, builds everything and runs the tests. Tests that need a missing GPU are
# reported as skipped; with --require-gpu they fail. Other arguments go to ctest.
set -euo pipefail
cd "$(dirname "$0")/.."

arguments=()
for argument in "$@"; do
  if [[ $argument == --require-gpu ]]; then
    export WARPGAUGE_REQUIRE_GPU=1
  else
    arguments+=("$argument")
  fi
done

# The Python package's tests get an environment of their own, unless python3 has all that they need.
# It sees python3's packages too, such as PyTorch. If it cannot be made, those tests are skipped.
has_packages() { "$1" tests/python/has_packages.py 2>/dev/null; }
environment=build/python-env
if command -v python3 >/dev/null && ! has_packages python3 && ! has_packages $environment/bin/python; then
  echo "Installing nanobind, NumPy, pandas and pytest in $environment"
  if ! python3 -m venv --system-site-packages $environment ||
    ! $environment/bin/python -m pip install -q --no-compile --retries 1 'nanobind>=3.1,<4' numpy pandas pytest; then
    echo "That failed, so the Python package's tests will be skipped."
  fi
fi

tools/build.sh
exec ctest --preset default --no-tests=error "${arguments[@]}"
