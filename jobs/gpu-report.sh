#!/usr/bin/env bash
# Checks the cuda backend on this machine's first card, and writes one report:  jobs/gpu-report.sh [REPORT.json]
# It needs only nvcc and the C compiler that nvcc uses, installs nothing, and takes a few minutes.
# With --rehearse first, the tests' host shim stands in for the card, and the worlds are small.
set -euo pipefail
rehearse=false
[ "${1:-}" != --rehearse ] || { rehearse=true && shift; }
report=$(realpath "${1:-gpu-report.json}")
cd "$(dirname "$0")/.."
PATH=$PATH:/usr/local/cuda/bin
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
passed=true

# shellcheck source=tests/bare/build.sh
. tests/bare/build.sh

build() {
    local file linker=(nvcc -Xcompiler=-fopenmp)
    if $rehearse; then
        linker=(c++ -fopenmp)
        for file in cuda/*.cu tests/cuda/shim/*.cpp; do
            queue c++ "${host_flags[@]}" -Itests/cuda/shim -std=c++17 -fno-strict-aliasing -xc++ "$file"
        done
    else
        for file in cuda/*.cu; do
            queue nvcc "${includes[@]}" -O2 -std=c++17 -arch=native --options-file cuda/nvcc.flags "$file"
        done
    fi
    queue_engine cc 8 -march=native
    for file in src/experiment/speed.c cuda/layout.c tests/bare/report.c; do queue cc "${host_flags[@]}" "$file"; done
    compile_queued
    "${linker[@]}" "${objects[@]}" -o "$work/report"
}

# measure STEP WORLD SCALE ISLANDS [SETTING=VALUE]...
measure() {
    local arguments=("$1" "configs/$2.json" "${@:3}")
    ! $rehearse || arguments=("$1" "configs/$2.json" 1 1 "${@:5}" generation_ticks=3)
    echo "${arguments[*]}"
    "$work/report" "${arguments[@]}" >>"$work/$1" || passed=false
}

# sanitize TOOL WORLD SCALE [SETTING=VALUE]...
sanitize() {
    local clean=true
    echo "compute-sanitizer $*"
    compute-sanitizer --tool "$1" --error-exitcode 1 --log-file "$work/log" \
        "$work/report" agreement "configs/$2.json" "$3" 2 generation_ticks=4 "${@:4}" >/dev/null || { clean=false passed=false && cat "$work/log"; }
    echo "{\"tool\": \"$1\", \"world\": \"configs/$2.json\", \"scale\": $3, \"clean\": $clean}" >>"$work/sanitizer"
}

list() { printf '  "%s": [\n%s\n  ],\n' "$1" "$(sed 's/^/    /; $!s/$/,/' "$work/$1")"; }

echo Building
build
device=$("$work/report" device)
touch "$work/sanitizer"
for config in configs/*.json; do
    measure agreement "$(basename "$config" .json)" 1 3
done
for world in classic food-chain cells; do
    measure agreement "$world" 100 1 generation_ticks=50
done
for world in box cells; do
    measure agreement "$world" 1 3 birth_interval=1
done
if ! $rehearse; then
    for tool in memcheck racecheck synccheck initcheck; do
        sanitize "$tool" box 1 birth_interval=1 kinds.prey.spawn_interval=2 kinds.prey.spawn_delay=0
        sanitize "$tool" food-chain 8
    done
fi
for step in shapes speed; do
    measure $step classic 1 4096
    measure $step birds 1 4096 generation_ticks=500
    measure $step food-chain 1 4096
    measure $step classic 5000 1 generation_ticks=100
done
for scale in 4 16 64; do # where a world should leave its block
    measure shapes classic $scale $((1024 / scale)) generation_ticks=100
done

{
    printf '{\n  "device": %s,\n  "rehearsal": %s,\n' "$device" $rehearse
    printf '  "compiler": "%s",\n' "$(if $rehearse; then c++ -dumpfullversion; else nvcc --version | grep -o 'V[0-9.]*$'; fi)"
    for step in agreement sanitizer shapes speed; do list $step; done
    printf '  "seconds": %s,\n  "passed": %s\n}\n' $SECONDS $passed
} >"$report"
echo "Wrote $report. Passed: $passed"
$passed
