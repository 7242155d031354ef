#!/usr/bin/env bash
# Tests the build's own logic and the scripts, with stand-ins for the tools that they call:
#   check.sh STEP BUILD_FOLDER NVCC
set -euo pipefail
here=$(realpath "$(dirname "$0")")
root=$here/../..
build=$2
real_nvcc=$3
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

mkdir bin
ln -s "$here"/stand_ins/{nvidia-smi,sbatch} bin
PATH=$scratch/bin:$PATH
unset CUDAARCHS
cuda_12_4="50 52 53 60 61 62 70 72 75 80 86 87 89 90"
cuda_13_0="75 80 86 87 88 89 90 100 110 103 120 121"
export KNOWN=$cuda_13_0 GPUS=

# holds FILE TEXT
holds() {
  if ! grep -qF -- "$2" "$1"; then
    cat "$1"
    echo "The above lacks: $2"
    return 1
  fi
}

# chooses ARCHITECTURES [CMAKE'S OPTIONS] configures the folder `user`, and keeps what CMake said.
chooses() {
  cmake -S "$here/project" -B user -G Ninja -DLANGUAGES=NONE -DNVCC="$here/stand_ins/nvcc" "${@:2}" \
    &>said || true
  holds said "Building for [$1]"
}

chooses_afresh() {
  rm -rf user
  chooses "$@"
}

FollowsTheGpusThatArePresent() {
  GPUS=8.6 chooses_afresh 86
  GPUS="12.0 8.0 9.0 8.0" chooses_afresh "80;90;120"
}

KeepsToWhatNvccKnows() {
  KNOWN=$cuda_12_4 GPUS="12.0 9.0" chooses_afresh 90
  holds said "does not know the sm_120 GPU"
  GPUS=10.7 chooses_afresh 103
  KNOWN=$cuda_12_4 GPUS="7.0 8.9" chooses_afresh 89
  holds said "the sm_70 GPU is left out"
}

SaysWhatABuildWithNoGpuIsFor() {
  for gpus in "" "[N/A]" 6.1; do
    GPUS=$gpus chooses_afresh "90-real;75-virtual"
    holds said "native only for sm_90"
  done
}

DetectsAgainOnAnotherMachine() {
  chooses "90-real;75-virtual"
  GPUS=9.0 chooses "90-real;75-virtual"
  GPUS=8.0 chooses 80
  chooses 80
  GPUS="8.0 12.0" chooses "80;120"
}

PortableIsNativeForEveryMajorVersion() {
  GPUS=8.6 chooses_afresh "75-real;80-real;90-real;100-real;110-real;120-real;120-virtual" \
    -DWARPGAUGE_PORTABLE=ON
  KNOWN=$cuda_12_4 chooses_afresh "75-real;80-real;90-real;90-virtual" -DWARPGAUGE_PORTABLE=ON
}

RespectsAnExplicitChoice() {
  GPUS=8.6 chooses_afresh 86
  GPUS=8.6 chooses 86 -DCMAKE_CUDA_ARCHITECTURES=86
  GPUS=9.0 chooses 86

  GPUS=8.6 chooses_afresh 86
  sed -i 's/^\(CMAKE_CUDA_ARCHITECTURES:STRING=\)86/\189/' user/CMakeCache.txt
  GPUS=9.0 chooses 89

  CUDAARCHS=75 GPUS=9.0 chooses_afresh 75
  GPUS=9.0 chooses 75
  GPUS=9.0 chooses_afresh 80 -DOWN_CHOICE=80
  GPUS=9.0 chooses_afresh "" -DCMAKE_CUDA_FLAGS=-arch=sm_80
}

# A project that enables CUDA first, as the documented ones do, already has nvcc's default.
ReplacesNvccsDefault() {
  local with_cuda=(-DLANGUAGES=CUDA -DCMAKE_CUDA_COMPILER="$real_nvcc" -DNVCC="$real_nvcc")
  GPUS=8.6 chooses 86 "${with_cuda[@]}"
  # On CUDA 13, sm_75 is the default too.
  GPUS=8.6 chooses_afresh 75 "${with_cuda[@]}" -DOWN_CHOICE=75
  GPUS=8.6 chooses 75 "${with_cuda[@]}" -DOWN_CHOICE= -DCMAKE_CUDA_ARCHITECTURES=75
}

# examples_are_native CMAKE'S OPTIONS
examples_are_native() {
  GPUS=8.6 cmake -S "$root/examples" -B examples -G Ninja -DCMAKE_CUDA_COMPILER="$real_nvcc" \
    -DCMAKE_EXPORT_COMPILE_COMMANDS=ON "$@" >said
  grep '"command".*/axpy.cu' examples/compile_commands.json >compiling
  holds compiling "code=[compute_86,sm_86]"
}

FetchContentMakesAUsersCodeNative() {
  examples_are_native -DWARPGAUGE_GIT_URL=unused -DFETCHCONTENT_SOURCE_DIR_WARPGAUGE="$root"
}

FindPackageMakesAUsersCodeNative() {
  examples_are_native -DCMAKE_PREFIX_PATH="$build/tests/package/moved"
}

RefusesAnArchitectureThatIsTooOld() {
  cmake -S "$root" -B old -DCMAKE_CUDA_COMPILER="$real_nvcc" -DCMAKE_CUDA_ARCHITECTURES="70;80" \
    &>said || true
  holds said "needs sm_75 or later"
}

EachFolderOfBenchUsesOnlyThoseBelowIt() {
  local folder above=
  for folder in fronts run compiler isolation builtin plan workload trial problem gpu formats include; do
    if [[ -n $above ]] && grep -rE "#include \"(${above#|})/" "$root/bench/$folder"; then return 1; fi
    above+="|$folder"
  done
  [[ $(find "$root/bench" -mindepth 1 -maxdepth 1 -type d ! -empty -printf '%f\n' | grep -cvxE "${above#|}") == 0 ]]
}

# A type within a class, such as each workload's Params, goes by that class's name.
NoTwoTypesShareAName() {
  (cd "$root" && grep -rhoE '^(struct|class|enum class) \w+( final)?( :.*)? \{' \
    bench core reference reports tools kernels/{include,pipeline,runtime} --include='*pp' --include='*.cu*') |
    sed -E 's/^(enum )?\w+ (\w+).*/\2/' | sort >names
  holds names Trial
  [[ -z $(uniq -d names | tee /dev/stderr) ]]
}

RunScriptKnowsEveryCommand() {
  mkdir tools build
  cp "$root/tools/run.sh" tools
  ln -s "$(type -P true)" tools/build.sh
  ln -s "$build/warpgauge" build
  local commands
  commands=$(build/warpgauge --help | sed -n 's/^  \([a-z]\+\) .*/\1/p')
  [[ $commands == *verify* ]]
  for command in $commands; do
    tools/run.sh "$command" --help >said
    holds said "Usage: warpgauge $command"
  done
  tools/run.sh --help >said
  holds said "Usage: warpgauge run"
  tools/run.sh ring --path cpu --benchmark_list_tests >said
  holds said ring/reference/cpu
}

SlurmJobsAskForMemory() {
  export WARPGAUGE=$build/warpgauge GPUS=1
  "$root/examples/slurm_array.sh" 3 shards >said
  holds jobs.txt "--array 1-3 --cpus-per-task 4 --mem 32G --gres gpu:1"
  holds jobs.txt "--mem 4G --dependency afterany:42"
  MEMORY=100G "$root/examples/slurm_array.sh" 3 shards >said
  holds jobs.txt "--mem 100G"
}

"$1"
