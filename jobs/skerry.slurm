#!/usr/bin/env bash
# A run that outlasts the wall limit: it saves shortly before the limit, and requeues itself.
#
#   sbatch jobs/skerry.slurm CONFIG FOLDER [OPTION OF SKERRY RUN]...
#
# Options given to sbatch override the lines below. SKERRY names the program, and SKERRY_SRUN the
# options for srun. Load your modules before sbatch, or below. `skerry check CONFIG --ranks N` estimates
# the memory that a task needs.
#
#SBATCH --job-name=skerry
#SBATCH --ntasks=4
#SBATCH --gpus-per-task=1
#SBATCH --cpus-per-task=8
#SBATCH --mem-per-cpu=1G
#SBATCH --time=24:00:00
#SBATCH --signal=USR1@180
#SBATCH --requeue
#SBATCH --open-mode=append
set -euo pipefail

config=${1:?give a config} folder=${2:?give a folder for the run}
shift 2
skerry=${SKERRY:-$(command -v build/skerry || echo skerry)}
read -ra srun_options <<<"${SKERRY_SRUN---mpi=pmix}"

# One value of `skerry status --json`, or nothing.
field() { SKERRY_MPI=0 "$skerry" status "$folder" --json 2>/dev/null | sed -n "s/.*\"$1\":\"\?\([^,\"]*\).*/\1/p" || true; }
saved() { field checkpoint_generation | grep '^[0-9]' || echo 0; }

before=$(saved) updated=$(field updated)
status=0
# Some versions of srun do not inherit --cpus-per-task from the job. Unless it is asked to, it also leaves
# the other ranks waiting for one that has died, under any launcher but PMIx.
srun --kill-on-bad-exit=1 --cpus-per-task="${SLURM_CPUS_PER_TASK:-1}" "${srun_options[@]}" \
    "$skerry" run "$config" --output "$folder" --resume-if-exists "$@" || status=$?

# A stop exits with 75, and srun may then kill the ranks that are still exiting and give their status instead.
# So it is told by what the run wrote.
[ "$status" = 75 ] || { [ "$(field state)" = stopped ] && [ "$(field updated)" != "$updated" ]; } || exit "$status"
after=$(saved)
if [ "$(field reason)" = "STOP file" ]; then
    echo "Stopped by request, so not requeued."
elif [ "$(field reason)" = "the disk is nearly full" ]; then
    echo "The disk is nearly full, so not requeued. Make room, and submit it again." >&2
    exit 1
elif [ "$after" -le "$before" ]; then
    echo "No generation was finished within the time limit, so not requeued. Ask for more time." >&2
    exit 1
else
    echo "Saved at generation $after; requeueing."
    scontrol requeue "$SLURM_JOB_ID"
fi
exit 75
