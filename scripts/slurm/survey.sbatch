#!/usr/bin/env bash
# A survey as an MPI job. It saves and requeues itself before each time limit, until it is done.
# It checks every heap as it goes, unless it is given --no-verify.
#   sbatch [SLURM OPTIONS] scripts/slurm/survey.sbatch '0.???' --to 1e9 --out octal --max-time-per-game 1h
#SBATCH --job-name=grundy-survey
#SBATCH --ntasks=4
#SBATCH --cpus-per-task=16
#SBATCH --mem=32G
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

run_ranks_and_requeue "$GRUNDY" survey "$@" --verify
