#!/usr/bin/env bash
# Checks that cluster.sh merges only whole shards. It needs no Slurm: it starts the jobs itself.
set -euo pipefail
scripts=$(realpath "$(dirname "$0")")
PATDB=$(realpath "${PATDB:-${CARGO_TARGET_DIR:-$scripts/../target}/debug/patdb}")
work=$(realpath "$(mktemp -d)")
trap 'rm -rf "$work"' EXIT
cd "$work"
printf '#!/bin/sh\necho 1\n' | install /dev/stdin sbatch
export PATDB PATH=$work:$PATH PATDB_TABLES=$work/tables

# Runs cluster.sh, which must exit with the status given first.
exits() {
    local status=0
    "$scripts/cluster.sh" "${@:2}" >out 2>log || status=$?
    [[ $status -eq $1 ]] || { echo "cluster.sh ${*:2} exited with $status, not $1: $(cat log)" >&2 && exit 1; }
}
shard_exits() { SLURM_JOB_ID=1 SLURM_ARRAY_TASK_ID=$2 exits "$1" job-solve "$3"; }
without_times() { sed -E 's/"seconds":[^,]*,//'; }

# Five instances: one is invalid, and one takes three lines.
printf '413726058\n12\n1 2 3\n4 5 6\n7 0 8\n123456708\n413726058\n' >boards
exits 0 submit run 2 8-puzzle boards -H manhattan
shard_exits 0 1 run

# The second shard finds no input, and then only a part of it.
mv run/input input
shard_exits 3 2 run
head -n 2 input >run/input
shard_exits 3 2 run
exits 3 merge run
[[ ! -s out ]]
exits 0 retry run
grep -q 'solves shards 2$' log

mv input run/input
shard_exits 0 2 run
exits 2 merge run
{ "$PATDB" solve 8-puzzle "$work/run/input" -H manhattan --format json 2>log || [[ $? -eq 2 ]]; } |
    without_times | cmp - <(without_times <out)

# A shard with no instance of its own is whole.
exits 0 submit sparse 6 8-puzzle boards --heuristic=manhattan
shard_exits 0 6 sparse
echo "cluster.sh merges only whole shards"
