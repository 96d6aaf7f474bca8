#!/usr/bin/env bash
# One long run, on one task or shared among several.
# It saves and requeues itself before each time limit, until it is done.
# On one task it checks every heap as it goes, unless it is given --no-verify. Only rank 0 would check a shared run, so
# give that to verify.sbatch afterwards.
#   sbatch [SLURM OPTIONS] scripts/slurm/run.sbatch grundy --to 2^40 --keep waypoints
#   sbatch --nodes=4 --cpus-per-task=64 scripts/slurm/run.sbatch 0.06 --to 2^26
#SBATCH --job-name=grundy-run
#SBATCH --cpus-per-task=16
#SBATCH --mem=8G
#SBATCH --time=24:00:00
#SBATCH --signal=B:USR1@300
#SBATCH --requeue
#SBATCH --open-mode=append
set -euo pipefail

# Slurm runs a copy of this file, but remembers where it came from. A copy of your own needs requeue.sh beside it.
script=${BASH_SOURCE[0]}
for pause in 0 1 5 30 60; do
  [[ -f $(dirname "$script")/requeue.sh ]] && break
  sleep "$pause"
  script=$(scontrol show job "$SLURM_JOB_ID" | sed -n 's/^ *Command=\(.*\.sbatch\)\( .*\)\?$/\1/p') || true
  [[ $script == /* ]] || script=${SLURM_SUBMIT_DIR:-.}/$script
done
# shellcheck source=scripts/slurm/requeue.sh
source "$(dirname "$script")/requeue.sh"

if ((${SLURM_NTASKS:-${SLURM_JOB_NUM_NODES:-1}} > 1)); then
  run_ranks_and_requeue "$GRUNDY" run "$@" --share
else
  run_and_requeue "$GRUNDY" run "$@" --verify
fi
