#!/usr/bin/env bash
# Builds against conda-forge's MPI and its parallel HDF5, with the oldest CMake that we name, and runs the tests
# that launch ranks. It needs micromamba, and what tests/run.sh installs.
#
#   tests/long/conda.sh FOLDER [openmpi | mpich]...     by default both
set -euo pipefail
# shellcheck source=jobs/setup.sh
. "$(dirname "$0")/../../jobs/setup.sh"

folder=$(realpath -m "${1:?give a folder for the packages and the builds}")
shift
[ $# -gt 0 ] || set -- openmpi mpich
declare -A packages=([openmpi]="openmpi=5" [mpich]="mpich")

# environment NAME PACKAGE...
environment() {
    [ -d "$folder/$1" ] || micromamba create --quiet --yes --prefix "$folder/$1" --channel conda-forge "${@:2}"
}

environment cmake "cmake=$(sed -n 's/^cmake_minimum_required(VERSION \([0-9.]*\))/\1/p' "$root/CMakeLists.txt")"
for mpi in "$@"; do (
    environment "$mpi" "${packages[$mpi]}" "hdf5=*=mpi_${mpi}_*"
    # conda-forge's wrappers would otherwise look for its own compiler.
    export PATH=$folder/cmake/bin:$folder/$mpi/bin:$PATH OMPI_CC=cc MPICH_CC=cc
    build=$folder/build-$mpi
    cmake -S "$root" -B "$build" -DCMAKE_PREFIX_PATH="$folder/$mpi" -DHDF5_ROOT="$folder/$mpi" \
        -DSKERRY_TESTS=ON -DSKERRY_CUDA=OFF -DSKERRY_VIEW=OFF
    cmake --build "$build" --target skerry
    ctest --test-dir "$build" --output-on-failure --no-tests=error \
        -R '^(cli\.(launching|promise|resume|migration|usage)|experiment\.(sweep|tournament)|forecast\.command)$'
    echo "Passed, with:"
    micromamba list --prefix "$folder/cmake" '^cmake$' | tail -n 1
    micromamba list --prefix "$folder/$mpi" "^($mpi|hdf5)\$" | tail -n 2
); done
