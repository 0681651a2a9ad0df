# shellcheck shell=bash
# Sourced by the other scripts. It installs only what is missing, so where the libraries are already
# there, as on a cluster, it needs no root.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=${SKERRY_BUILD:-$root/build}

# Open MPI refuses root unless told, and looks for ssh even when all ranks are on this machine.
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
command -v ssh >/dev/null || export OMPI_MCA_plm_rsh_agent=false PRTE_MCA_plm_ssh_agent=false
# Its own binding would hold each rank to one core, and refuse more ranks than cores. Version 5 reads the second line.
export OMPI_MCA_hwloc_base_binding_policy=none OMPI_MCA_rmaps_base_oversubscribe=1
export PRTE_MCA_hwloc_default_binding_policy=none PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe
[ ! -x /usr/local/cuda/bin/nvcc ] || PATH=$PATH:/usr/local/cuda/bin

# Passes on every tenth percent of what make, ninja or apt-get reports, and the errors of ninja.
show_progress() {
    local line shown=-1 step was='' percent='^\[ *([0-9]+)%\]|^(dl|pm)status:.*:([0-9]+)\.[0-9]*:'
    while IFS= read -r line; do
        if [[ $line =~ $percent ]]; then
            step=$(((${BASH_REMATCH[1]:-0} + ${BASH_REMATCH[3]:-0}) / 10))
            [ "${BASH_REMATCH[2]}" = "$was" ] || shown=-1
            was=${BASH_REMATCH[2]}
            [ $step -le $shown ] || echo "  $((shown = step, 10 * step))%$([ "$was" != dl ] || echo ' fetched')"
        elif [[ $line == FAILED:* ]]; then
            echo "$line"
            cat
        fi
    done
}

# install_packages TASK...: installs those of the tasks' packages (packages.txt) that are missing.
install_packages() {
    local task packages package missing=() as_root=()
    if ! command -v apt-get >/dev/null; then
        echo "Something is missing, and this is not Debian or Ubuntu: see docs/cluster.md." >&2
        return 1
    fi
    while read -r task packages; do
        [[ " $* " == *" $task "* ]] || continue
        for package in $packages; do
            [[ $(dpkg-query -W -f '${Status}' "$package" 2>/dev/null) == *" installed" ]] || missing+=("$package")
        done
    done <"$root/jobs/packages.txt"
    [ ${#missing[@]} -gt 0 ] || return 0
    echo "Installing ${missing[*]}"
    [ "$(id -u)" = 0 ] || as_root=(sudo)
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
        -o APT::Status-Fd=1 "${missing[@]}" | show_progress
    return "${PIPESTATUS[0]}"
}

# build_skerry "TASK..." [CMAKE OPTION]...: packages are tried only if configuring fails without them.
build_skerry() {
    local tasks=$1
    shift
    if ! { command -v mpirun && cmake -S "$root" -B "$build" "$@"; } >/dev/null 2>&1; then
        install_packages "$tasks" || true # CMake then says what is lacking
        rm -f "$build/CMakeCache.txt"
        cmake -S "$root" -B "$build" "$@" >/dev/null
    fi
    echo "Building in $build"
    NINJA_STATUS='[%p] ' cmake --build "$build" --parallel "$(nproc)" | show_progress
    return "${PIPESTATUS[0]}"
}
