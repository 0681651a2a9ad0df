#!/usr/bin/env bash
# Checks the cuda backend on this machine's first card, and writes one report:  jobs/gpu-report.sh [REPORT.json]
# It needs only nvcc and the C compiler that nvcc uses, installs nothing, and takes a few minutes.
# The report is written again after each step, so it holds what was done however the script ends.
# With --rehearse first, the tests' emulator stands in for the card, and the worlds are small.
# SKERRY_STEP_SECONDS limits each step (120). SKERRY_REPORTER names tests/bare/report.c, if it is built already.
set -euo pipefail
rehearse=false
[ "${1:-}" != --rehearse ] || { rehearse=true && shift; }
report=$(realpath "${1:-gpu-report.json}")
cd "$(dirname "$0")/.."
PATH=$PATH:/usr/local/cuda/bin
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
reporter=${SKERRY_REPORTER:-$work/report} limit=${SKERRY_STEP_SECONDS:-120} failed=false running='' name='' began=0
touch "$work/steps"

quoted() { printf '"%s"' "$(printf %s "$1" | LC_ALL=C tr -c ' -~' ' ' | sed 's/[\\"]/\\&/g')"; }

# write_report RESULT
write_report() {
    {
        printf '{\n  "result": "%s",\n  "rehearsal": %s,\n  "seconds": %s,\n' "$1" $rehearse $SECONDS
        printf '  "compiler": %s,\n' "$(quoted "$(nvcc --version 2>&1 | grep -o 'V[0-9.]*$')")"
        printf '  "steps": [\n%s\n  ]\n}\n' "$(sed 's/^/    /; $!s/$/,/' "$work/steps")"
    } >"$report.new"
    mv "$report.new" "$report"
}

# close_step RESULT [CAUSE]: adds the present step to the report, with the whole rows that it has printed.
close_step() {
    printf '{"step": %s, "result": "%s", "cause": %s, "seconds": %s, "rows": [%s]}\n' "$(quoted "$name")" "$1" \
        "$(quoted "${2:-}")" $((SECONDS - began)) "$(grep '^{.*}$' "$work/rows" | paste -sd,)" >>"$work/steps"
    [ "$1" = passed ] || echo "  $1: ${2:-}"
    write_report unfinished
}

open_step() {
    name=$1 began=$SECONDS
    echo "$name"
    : >"$work/rows"
}

# step NAME SECONDS COMMAND...: returns whether it passed. The command runs in the background, so that the shell hears signals.
step() {
    local status=0
    open_step "$1"
    timeout --kill-after 5 "${@:2}" >"$work/rows" 2>"$work/errors" &
    running=$!
    wait $running || status=$?
    running=''
    case $status in
    0) close_step passed && return ;;
    124) close_step failed "it did not end within $2 s" ;;
    *) close_step failed "status $status: $(tail -c 2000 "$work/errors")" ;;
    esac
    failed=true
    return 1
}

interrupt() {
    trap '' HUP INT TERM
    [ -z "$running" ] || { kill "$running" && wait "$running"; } || true
    [ -z "$running" ] || close_step interrupted
    write_report interrupted
    exit 130
}

finish() {
    local result=passed
    ! $failed || result=failed
    write_report $result
    echo "Wrote $report: $result, with $(grep -c '"result": "skipped"' "$work/steps") steps skipped"
    ! $failed || exit 1
}

# measure WHAT CONFIG SCALE ISLANDS [SETTING=VALUE]...
measure() {
    ! $rehearse || set -- "$1" "$2" $(($3 > 1 ? 4 : 1)) $(($4 > 1 && $3 > 1 ? 2 : 1)) "${@:5}" generation_ticks=2
    step "$*" "$limit" "$reporter" "$@" || true
}

# sanitize TOOL CONFIG SCALE [SETTING=VALUE]...
sanitize() {
    if $rehearse || ! command -v compute-sanitizer >/dev/null; then
        open_step "compute-sanitizer $*"
        close_step skipped "it needs a card, and compute-sanitizer on the PATH"
    else
        step "compute-sanitizer $*" "$limit" compute-sanitizer --tool "$1" --error-exitcode 1 --log-file /dev/stderr \
            "$reporter" agreement "$2" "$3" 2 generation_ticks=4 "${@:4}" || true
    fi
}

trap interrupt HUP INT TERM
write_report unfinished
[ -n "${SKERRY_REPORTER:-}" ] || step build 900 tests/bare/build-report.sh "$work" $rehearse || finish
step device "$limit" "$reporter" device || finish

for config in configs/*.json configs/studies/signals.json tests/bare/scents.json; do
    measure agreement "$config" 1 3
done
for config in configs/{classic,food-chain,cells}.json tests/bare/scents.json; do
    measure agreement "$config" 100 1 generation_ticks=50
done
for config in configs/{box,cells}.json; do
    measure agreement "$config" 1 3 birth_interval=1
done
measure overlap configs/classic.json 500 2 generation_ticks=50
for what in speed shapes; do
    measure $what configs/classic.json 1 4096
    measure $what configs/birds.json 1 4096 generation_ticks=500
    measure $what configs/food-chain.json 1 4096
    measure $what configs/classic.json 100 1 generation_ticks=100
    measure $what configs/classic.json 5000 1 generation_ticks=100
done
for scale in 4 16 64; do # where a world should leave its block
    measure shapes configs/classic.json $scale $((1024 / scale)) generation_ticks=100
done
for tool in memcheck racecheck synccheck initcheck; do
    sanitize $tool configs/box.json 1 birth_interval=1 kinds.prey.spawn_interval=2 kinds.prey.spawn_delay=0
    sanitize $tool configs/food-chain.json 8
    sanitize $tool tests/bare/scents.json 1
done
finish
