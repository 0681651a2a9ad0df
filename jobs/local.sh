#!/usr/bin/env bash
# Installs what is missing, builds build/skerry for this machine, and runs the arms race on two islands under mpirun.
# An installed copy has nothing to build, and runs the `skerry` on the PATH.
# Arguments go to `skerry run`:  jobs/local.sh --seed 7 --generations 50
set -euo pipefail
# shellcheck source=jobs/setup.sh
. "$(dirname "$0")/setup.sh"

if [ -f "$root/CMakeLists.txt" ]; then
    # The kernels take minutes to build for every card, so this builds for those that are here, if any.
    SKERRY_LOCAL_CARDS=$(nvidia-smi --query-gpu=compute_cap --format=csv,noheader 2>/dev/null | tr -d .) ||
        SKERRY_LOCAL_CARDS=$([ -e /dev/nvidiactl ] || echo none)
    export SKERRY_LOCAL_CARDS
    if [ "$SKERRY_LOCAL_CARDS" = none ] && [ ! -e "$build/all-cards" ] && command -v nvcc >/dev/null; then
        echo "This machine has no card, so the cuda backend is left out. To add it: cmake -S $root -B $build && cmake --build $build"
    fi
    build_skerry build
    skerry=$build/skerry
elif ! skerry=$(command -v skerry); then
    echo "$root is not a checkout, and there is no skerry on the PATH. Add the prefix's bin folder to it." >&2
    exit 1
fi
mpirun -np 2 "$skerry" run "$root/configs/arms-race.json" "$@"
