#!/bin/bash
# One search on all GPUs of a Slurm job. Its arguments are those of `tunewright tune`:
#   sbatch --nodes=4 tune.sh radix_sort_keys --db results.db --budget 2000
# It takes whole nodes. --mem=0 asks for all their memory, which --exclusive alone does not.
# Submitted again or requeued, with any number of nodes, it resumes.
#SBATCH --job-name=tunewright
#SBATCH --ntasks-per-node=1
#SBATCH --exclusive
#SBATCH --mem=0
#SBATCH --time=04:00:00
#SBATCH --requeue
#SBATCH --open-mode=append
set -euo pipefail

# Each node compiles on its own disk. Trials stay valid when the cache is gone.
export XDG_CACHE_HOME=${TMPDIR:-/tmp}/tunewright-$UID

# A node's one rank drives all its GPUs, and compiles on all its cores. Where an exclusive job gets no
# GPUs unasked, add --gpus-per-node=N to sbatch.
srun --mpi=pmix --kill-on-bad-exit --whole tunewright tune "$@" --devices all
