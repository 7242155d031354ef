#!/usr/bin/env bash
# Installs the libraries that are missing, and builds the given targets (by default, all) in build/.
# run.sh and test.sh start with this. All that it says goes to stderr.
set -euo pipefail
exec >&2
cd "$(dirname "$0")/.."

fail() {
  printf '%s\n' "$@" "Without root, conda-forge supplies everything:" \
    "  conda env create -f environment.yml && conda activate warpgauge"
  exit 3
}

if [[ -z ${CUDACXX:-} ]] && ! command -v nvcc >/dev/null &&
  [[ ! -x ${CUDA_PATH:-${CUDA_HOME:-/usr/local/cuda}}/bin/nvcc ]]; then
  fail "nvcc was not found. Install CUDA 12 or 13 from https://developer.nvidia.com/cuda-downloads," \
    "and put its bin folder on the PATH."
fi

# An environment from environment.yml has it all; elsewhere than Debian and Ubuntu, CMake will say
# what it lacks.
if [[ ! -d ${CONDA_PREFIX:-/nonexistent}/include/benchmark ]] && command -v dpkg-query >/dev/null; then
  missing=()
  command -v g++ >/dev/null || missing+=(g++)
  command -v cmake >/dev/null || missing+=(cmake)
  command -v ninja >/dev/null || missing+=(ninja-build)
  for package in libbenchmark-dev libboost-program-options-dev libfmt-dev nlohmann-json3-dev \
    libgtest-dev libgmock-dev; do
    [[ $(dpkg-query -W -f='${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
      missing+=("$package")
  done
  if ((${#missing[@]} > 0)); then
    echo "Installing with apt-get: ${missing[*]}"
    as_root=()
    if ((EUID != 0)); then
      as_root=(sudo)
      sudo -v 2>/dev/null || fail "That needs root, and sudo is not available."
    fi
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "${missing[@]}"
  fi
fi

# This keeps precompiled headers out of ccache, whatever its own settings say: GCC can hang on one
# that was stored from another folder. The CUDA files, which cost most, are still cached.
export CCACHE_SLOPPINESS=

if [[ ! -f build/build.ninja ]]; then
  options=(-DWARPGAUGE_UNITY_BUILD=ON)
  if command -v ccache >/dev/null; then
    options+=(-DCMAKE_CXX_COMPILER_LAUNCHER=ccache -DCMAKE_CUDA_COMPILER_LAUNCHER=ccache)
  fi
  cmake --preset default "${options[@]}"
else
  # The folder may have come from a machine with another GPU.
  cmake --preset default >/dev/null
fi
cmake --build --preset default --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" --target "${@:-all}"
