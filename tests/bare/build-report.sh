#!/usr/bin/env bash
# Builds FOLDER/report for jobs/gpu-report.sh, from the root:  tests/bare/build-report.sh FOLDER EMULATED
# EMULATED is true to link the emulator in place of CUDA's runtime, and false to build for this machine's card.
set -euo pipefail
work=$1 emulated=$2
# shellcheck source=tests/bare/build.sh
. tests/bare/build.sh

target=(-arch=native) linker=(nvcc -Xcompiler=-fopenmp)
if $emulated; then
    target=(-arch=sm_90 --no-compress) linker+=(-cudart none)
    for file in tests/cuda/warpsim/*.cpp; do
        queue nvcc -O2 -std=c++17 -Xcompiler=-march=native,-ffp-contract=off,-fno-math-errno "$file"
    done
fi
for file in cuda/*.cu; do
    queue nvcc "${includes[@]}" -O2 -std=c++17 "${target[@]}" --options-file cuda/nvcc.flags "$file"
done
queue_engine cc 8 -march=native
for file in src/experiment/speed.c cuda/*.c tests/bare/report.c; do
    [ "$file" = cuda/absent.c ] || queue cc "${host_flags[@]}" "$file"
done
compile_queued
"${linker[@]}" "${objects[@]}" -o "$work/report"
