#!/usr/bin/env bash
# Fuzzes the file parsers with libFuzzer, under AddressSanitizer and UndefinedBehaviorSanitizer.
#
#   tests/fuzz/run.sh [SECONDS [csv|npy|wkt|vtk]...]
#
# Needs clang 14 or later with its runtimes (on Debian: clang libclang-rt-dev), fmt and
# nlohmann/json. FUZZ_CXX names another clang. The corpus that grows, and any input that fails, are
# kept in build/fuzz/.
set -euo pipefail
cd "$(dirname "$0")/../.."

seconds=${1:-120}
targets=("${@:2}")
((${#targets[@]})) || targets=(csv npy wkt vtk)
out=build/fuzz

compile() {
  "${FUZZ_CXX:-clang++}" -std=c++20 -g -O1 -D_GLIBCXX_ASSERTIONS -fno-sanitize-recover=all \
    -fsanitize=fuzzer,address,undefined -Icore/include -Ibench -Ibench/include "$@"
}

# One translation unit, because the headers take longer to compile than the parsers do.
mkdir -p "$out"
printf '#include "%s"\n' bench/formats/{,*/}*.cpp core/{atomic_file,text}.cpp \
  tests/fuzz/targets.cpp | compile -I. -Ibench/formats -x c++ -c - -o "$out/parsers.o"

for target in "${targets[@]}"; do
  compile "-DWARPGAUGE_FUZZ_TARGET=$target" tests/fuzz/entry.cpp "$out/parsers.o" -lfmt \
    -o "$out/$target"
  mkdir -p "$out/$target-corpus"
  "$out/$target" -max_total_time="$seconds" -timeout=10 -malloc_limit_mb=64 -max_len=2048 \
    -artifact_prefix="$out/$target-" "$out/$target-corpus" "tests/fuzz/seeds/$target"
done
