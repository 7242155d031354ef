#!/usr/bin/env bash
# compile_unity.sh LINKER COMMAND... is the compiler's launcher in a unity build.
#
# A unity file includes several sources, which then see each other's private names. Those names need
# not be unique, so a batch that does not compile is halved until its parts do. The parts are joined
# into the object that the build expects, and a clash costs nothing but time.
set -euo pipefail
linker=$1
shift
[[ ${!#} == */Unity/unity_* ]] || exec "$@"

command=("${@:1:$#-1}")
mapfile -t sources < <(sed -n 's/^#include "\(.*\)"$/\1/p' "${!#}")
for i in "${!command[@]}"; do
  case ${command[i]} in
  -o) object_at=$((i + 1)) ;;
  -MF) dependencies_at=$((i + 1)) ;;
  esac
done
object=${command[object_at]}
dependencies=${command[dependencies_at]}

# The compiler refuses other clashes, but would take two private functions of one name for overloads.
# This finds them as clang-format lays them out.
refuse_repeated_functions() {
  local source repeated
  repeated=$(for source in "$@"; do
    sed -nE '/^namespace \{/,/^\}  \/\/ namespace$/ s/^[[:alpha:][][^(=]*[ *&]([a-z_0-9]+)\(.*/\1/p' \
      "$source" | sort -u
  done | sort | uniq -d | xargs)
  if [[ -n $repeated ]]; then
    echo "error: more than one source has a private function called $repeated"
    return 1
  fi
}

compile_together() {
  refuse_repeated_functions "$@" &&
    printf '#include "%s"\n' "$@" | "${command[@]}" -Wfatal-errors -x c++ -
}

# Compiles the given sources into as few objects as it can, and adds those to `parts`.
compile() {
  local part=$object.part${#parts[@]} half=$(($# / 2)) messages
  command[object_at]=$part.o
  command[dependencies_at]=$part.d
  if (($# == 1)); then
    "${command[@]}" "$1"
    parts+=("$part")
    return
  fi

  if messages=$(compile_together "$@" 2>&1); then
    [[ -z $messages ]] || echo "$messages" >&2
    parts+=("$part")
  else
    echo "Halving a unity batch, because of: $(grep -m 1 error <<<"$messages")"
    compile "${@:1:half}"
    compile "${@:half+1}"
  fi
}

parts=()
compile "${sources[@]}"
"$linker" -r -o "$object" "${parts[@]/%/.o}"
cat "${parts[@]/%/.d}" >"$dependencies"
rm "${parts[@]/%/.o}" "${parts[@]/%/.d}"
