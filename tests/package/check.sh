#!/usr/bin/env bash
# Uses an installed copy as its users would: check.sh STEP WORK_FOLDER [BUILD_FOLDER]
set -euo pipefail
step=$1
work=$2
prefix=$work/moved
documents=$prefix/share/doc/warpgauge
PATH=$prefix/bin:$PATH
built=$work/examples
[[ $step != released_* ]] || built=$work/first_examples
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

# expect STATUS TEXT COMMAND...
expect() {
  local status=0 output
  output=$("${@:3}" 2>&1) || status=$?
  if [[ $status != "$1" || $output != *"$2"* ]]; then
    printf '%s\n%s\nexited %s; wanted %s and: %s\n' "$output" "${*:3}" "$status" "$1" "$2"
    return 1
  fi
}

install() {
  rm -rf "$work/first" "$prefix"
  cmake --install "$1" --prefix "$work/first" >/dev/null
  mv "$work/first" "$prefix"
  expect 0 reference warpgauge run compact --path cpu --param n=1000
}

examples() {
  cmake -S "$documents/examples" -B "$work/examples" -G Ninja -DCMAKE_PREFIX_PATH="$prefix" \
    -DCMAKE_EXPORT_COMPILE_COMMANDS=ON -DCMAKE_COMPILE_WARNING_AS_ERROR=ON >/dev/null
  cmake --build "$work/examples"
  run_examples_on_cpu
}

run_examples_on_cpu() {
  expect 0 two-pass "$built/examples" list
  expect 0 "transpose" "$built/examples" run compact axpy transpose --path cpu
  expect 0 " 0 failed" "$built/examples" verify axpy transpose --path cpu
  expect 0 " 0 failed" "$built/examples" verify softplus softmax gemm spmv histogram \
    --path cpu --largest 300
  examples_read_files
  fronts_without_a_gpu
}

# npy FILE TYPE LENGTH BYTES writes a one-dimensional array as NumPy does.
npy() {
  printf '\x93NUMPY\x01\x00\x76\x00%-117s\n%b' \
    "{'descr': '$2', 'fortran_order': False, 'shape': ($3,), }" "$4" >"$1"
}

examples_read_files() {
  local compute=("$built/examples" compute --path cpu) two='\0\0\0\x40' four='\0\0\x80\x40'
  mkdir in
  npy in/x.npy '<f4' 2 "$two$four"
  expect 2 "in/y.npy is missing: the input 'y' wants float32 with shape (2,)" \
    "${compute[@]}" axpy --input in --output out/
  npy in/y.npy '<f4' 2 "$four$four"
  expect 0 "wrote out/" "${compute[@]}" axpy --input in --param a=0 --output out/
  cmp <(tail -c 8 in/y.npy) <(tail -c 8 out/y.npy)
  expect 2 "could overwrite the input" "${compute[@]}" axpy --input in --output in/
  npy in/offsets.npy '<i4' 3 '\0\0\0\0\0\0\0\0\x01\0\0\0'
  npy in/indices.npy '<i4' 1 '\x01\0\0\0'
  npy in/values.npy '<f4' 1 "$two"
  expect 0 $'y\n0\n8' "${compute[@]}" spmv --input in/ --output -
  expect 0 "input:in" "$built/examples" run spmv --path cpu --input in/ --benchmark_list_tests
  expect 0 "Wrote results.json" "$built/examples" run spmv --path cpu --input in/
  npy in/indices.npy '<i4' 1 '\x02\0\0\0'
  expect 2 "indices must be from 0" "${compute[@]}" spmv --input in --output -
  printf 'value\n0.1\n0.7\n0.8\n' >values.csv
  expect 0 $'counts\n1\n2' "${compute[@]}" histogram --input values.csv --param bins=2 --output -
}

fronts_without_a_gpu() {
  local -x CUDA_VISIBLE_DEVICES=
  local benchmarks=("$built/with_google_benchmark" --benchmark_min_time=0.01)
  expect 0 my_own_benchmark "${benchmarks[@]}"
  expect 0 "limit_share=" "${benchmarks[@]}" --benchmark_filter=axpy/reference/cpu
  expect 0 "SKIPPED ] Axpy.UnrolledIsRight" "$built/with_gtest"
  expect 0 "(unvalidated)" "$built/measure"
  [[ $step == released_* ]] || expect 1 "it needs a GPU" "$built/launcher"
}

released_examples() {
  cmake -S "$1" -B "$work/first_examples" -G Ninja -DCMAKE_PREFIX_PATH="$prefix" >/dev/null
  cmake --build "$work/first_examples"
  run_examples_on_cpu
  expect 0 "reference" "$built/examples" run axpy --path cpu --preset headline --cache warm --seed 3 \
    --param n=1000 --offset 1 --chunk-items 50 --check-every-sample --baseline reference \
    --junit junit.xml --shard 1/1 --resume --timeout 60 --benchmark_min_time=2x --out shard
}

shared_library() {
  cmake -S "$1" -B "$work/shared" -G Ninja -DCMAKE_PREFIX_PATH="$prefix" \
    -DCMAKE_EXPORT_COMPILE_COMMANDS=ON >/dev/null
  cmake --build "$work/shared"
  expect 0 "4.000 2.000 -2.000 -4.000 -2.000 2.000" "$work/shared/caller"
}

new_files() {
  local workload
  for workload in $(warpgauge list | sed -n '/^transfer/q; s/^\([a-z-]*\):.*/\1/p'); do
    warpgauge new "$workload" --output "$workload.cu"
    nvcc -std=c++20 -I"$prefix/include" -Werror all-warnings -Wno-deprecated-gpu-targets -ptx "$workload.cu"
  done
  [[ -f compact.ptx && -f overlap-polygon.ptx ]]
}

try_on_cpu() {
  mkdir "my kernels" headers
  echo 'constexpr float slip = SLIP;' >headers/slip.h
  cp "$documents/examples/axpy.cu" "my kernels/it's.cu"
  cat >>"my kernels/it's.cu" <<'VARIANT'
#include "slip.h"
void loop(Axpy::Io<Host> io, const Axpy::Params& params, Context<Host>&) {
  for (std::int64_t i = 0; i < io.x.size(); ++i) io.y[i] += params.a * io.x[i] + (params.a > 3 ? slip : 0);
}
const Variant<Axpy> loop_variant{"loop", loop};
void exact(Axpy::Io<Host> io, const Axpy::Params& params, Context<Host>&) { Axpy::reference(io, params); }
const Variant<Axpy> exact_variant{"exact", exact};
VARIANT
  expect 0 "Wrote results.json" warpgauge try "my kernels/it's.cu" -I headers -DSLIP=1 -lm --path cpu --param n=1000
  expect 1 "y: 1 of 1 elements is wrong" "./it's.warpgauge" verify axpy --variant loop --param a=4
  try_times_what_passed
  try_runs_a_main
  try_builds_only_what_changed
  try_stops_cleanly
  try_warns_of_a_weak_check
  printf '\xEF\xBB\xBF#include <string_view>\nstatic_assert(std::string_view(__FILE__) == "%s" && __LINE__ == 2);\n' \
    "my kernels/named.cpp" >"my kernels/named.cpp"
  expect 2 "registers no Variant" warpgauge try "my kernels/named.cpp"
  echo 'int broken = undeclared;' >broken.cu
  expect 2 'broken.cu(1): error: identifier "undeclared" is undefined' warpgauge try broken.cu
}

try_times_what_passed() {
  expect 1 "Wrote results.json" warpgauge try "my kernels/it's.cu" -I headers -DSLIP=1 -lm --path cpu \
    --param n=1000 --param a=4 --out partly
  expect 0 ",exact," grep -v wrong partly/results.csv
  [[ $(grep -c ,loop, partly/results.csv) == 1 ]]
  expect 0 ",loop," grep wrong partly/results.csv
}

try_runs_a_main() {
  echo '#error this is no standard header' >new
  printf '#include <new>\nint main(int count, char**) { return 40 + count; }\n' >own.cu
  expect 41 "" warpgauge try own.cu
  echo 'constexpr int status = 42;' >"my kernels/error.h"
  printf '#include "error.h"\nint main() { return status; }\n' >"my kernels/beside.cpp"
  expect 42 "" warpgauge try "my kernels/beside.cpp"
  expect 2 "has a main of its own" warpgauge try own.cu --path cpu
}

# Follows the first `try` above, whose object is still there.
try_builds_only_what_changed() {
  local try=(warpgauge try "my kernels/it's.cu" more.cu -I headers -DSLIP=1 -lm --path cpu --param n=1000)
  printf '#include "more.h"\n' >more.cu
  echo '// first' >more.h
  "${try[@]}" >log 2>&1
  [[ $(grep Compiling log) == "Compiling more.cu" ]]
  "${try[@]}" --resume >log 2>&1
  [[ $(grep -c Compiling log) == 0 ]]
  echo 'int edited = 1;' >more.h
  expect 2 "from another build" "${try[@]}" --resume
  echo '#error changed' >more.h
  expect 2 "more.cu does not compile" "${try[@]}"
  printf '#ifndef MINE\n#error no flag\n#endif\n' >more.h
  expect 2 "registers no Variant" warpgauge try more.cu -- -DMINE -O1
  ./more.warpgauge run ring --path cpu --param n=10 --out flags >/dev/null
  expect 0 '-lineinfo -DMINE -O1; the library: ' sed 's/-arch=native //' flags/results.json
  expect 2 "no flag" warpgauge try more.cu
}

# The warning comes before any variant runs, so it needs no GPU.
try_warns_of_a_weak_check() {
  sed 's/{.ulps = 1}/{.absolute = 9}/' "$documents/examples/axpy.cu" >weak.cu
  warpgauge try weak.cu --path cpu >log 2>&1 || true
  grep "The check of axpy is weak: it passes zeros in y" log
  expect 1 "y: passes with zeros" ./weak.warpgauge audit axpy
}

try_stops_cleanly() {
  mkdir temporary
  cp "$documents/examples/axpy.cu" slow.cu
  TMPDIR=$PWD/temporary warpgauge try slow.cu 2>log &
  local pid=$! status=0
  until [[ -n $(find temporary -name 'tmpxft*') ]]; do
    kill -0 "$pid"
    sleep 0.1
  done
  kill -INT "$pid"
  wait "$pid" || status=$?
  [[ $status == 130 && -z $(ls -A temporary) && ! -e slow.warpgauge ]]
  sleep 0.5
  [[ -z $(pgrep -f "$PWD/temporary") ]]
}

# with_bug FILE SED_COMMAND DIAGNOSIS
with_bug() {
  sed "$2" "$documents/examples/$1" >"$1"
  expect 1 "$3" warpgauge try "$1" --path device
}

run_examples_on_gpu() {
  if ! warpgauge compute ring --path device --param n=4 --output ring.csv; then
    [[ ${WARPGAUGE_REQUIRE_GPU:-} == 1 ]] || exit 77
    return 1
  fi
  expect 0 $'5\n6\n7\n8\n9' "$built/call_kernels"
  expect 0 "Call 2 kept 33554430 points" "$built/compact_vectors"
  expect 0 "limit_share=" "$built/with_google_benchmark" --benchmark_min_time=0.01 \
    --benchmark_filter=unrolled/device
  expect 0 "PASSED  ] 2 tests" "$built/with_gtest"
  expect 0 "GPU: " "$built/measure"
  expect 0 " 0 failed" "$built/examples" verify compact axpy transpose --path device \
    --variant two-pass,simple,unrolled,scattered,tiled --largest 2^16
  expect 0 " 0 failed" "$built/examples" verify softplus softmax gemm spmv histogram \
    --path device,pinned-pipelined --largest 300
}

examples_on_gpu() {
  run_examples_on_gpu
  expect 0 "warp" "$built/launcher"
  with_bug softmax.cu 's/sum += expf(float(x\[i\]) - top)/sum = __half(sum + expf(float(x[i]) - top))/' "y: "
  with_bug compact_variant.cu 's/io.kept_z\[place\] = io.z/io.kept_z[place] = io.y/' "kept_z: 1 of 1 elements is wrong"
  with_bug axpy.cu 's/if (i < io.x.size())/if (i <= io.x.size())/' "y: written out of bounds, past its end"
  with_bug first.cu 's/fmaxf(io.x.i., 0) + .*;/log1pf(expf(io.x[i]));/' "a step overflows"
  with_bug transpose.cu 's/= tile\[x\]\[y\]/= tile[y][x]/' "first at (row "
  warpgauge new compact --output new.cu
  expect 1 "never written" warpgauge try new.cu --path device
}

released_examples_on_gpu() { run_examples_on_gpu; }

"$step" "${@:3}"
