#!/usr/bin/env bash
# Checks cluster.sh on a real one-node Slurm of its own, on loopback only: kills one task, recovers,
# and compares the answers with those of a single run. Run it as root on Debian, with patdb built.
set -euo pipefail
scripts=$(realpath "$(dirname "$0")")
export PATDB=${PATDB:-$scripts/../target/release/patdb}
unset PATDB_TABLES

work=$(mktemp -d)
daemons=()
clean_up() {
    [[ ${#daemons[@]} -eq 0 ]] || kill "${daemons[@]}" 2>/dev/null || true
    wait
    rm -rf "$work"
}
trap clean_up EXIT

if ! command -v slurmctld munged >/dev/null; then
    apt-get update -qq
    # The packages must not start their own daemons, which would listen on every interface.
    if [[ ! -e /usr/sbin/policy-rc.d ]]; then
        printf '#!/bin/sh\nexit 101\n' | install /dev/stdin /usr/sbin/policy-rc.d
        trap 'rm -f /usr/sbin/policy-rc.d; clean_up' EXIT
    fi
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends slurm-wlm munge >/dev/null
fi

wait_until() {
    for _ in $(seq 600); do
        "$@" && return
        sleep 0.3
    done
    echo "timed out waiting for: $*" >&2
    tail -n 20 "$work"/*.log >&2
    exit 1
}
is_idle() { [[ $(sinfo -h -o %t 2>/dev/null) == idle ]]; }
is_running() { [[ $(squeue -h -j "$1" -o %t) == R ]]; }
queue_is_empty() { [[ -z $(squeue -h) ]]; }

chmod 755 "$work"
mkdir "$work/state" "$work/spool"
head -c 1024 /dev/urandom | install -m 600 /dev/stdin "$work/munge.key"
node=$(hostname -s)
export SLURM_CONF=$work/slurm.conf
cat >"$SLURM_CONF" <<END
ClusterName=patdb
SlurmctldHost=$node(127.0.0.1)
SlurmctldPort=26817
SlurmdPort=26818
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=root
AuthInfo=socket=$work/munge.socket
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
StateSaveLocation=$work/state
SlurmdSpoolDir=$work/spool
SlurmctldPidFile=$work/slurmctld.pid
SlurmdPidFile=$work/slurmd.pid
NodeName=$node NodeAddr=127.0.0.1 CPUs=2
PartitionName=all Nodes=$node Default=YES State=UP
END

munged --foreground --force --key-file="$work/munge.key" --socket="$work/munge.socket" \
    --pid-file="$work/munged.pid" --seed-file="$work/munged.seed" &>"$work/munged.log" &
daemons+=($!)
wait_until test -S "$work/munge.socket"
slurmctld -D &>"$work/slurmctld.log" &
daemons+=($!)
slurmd -D &>"$work/slurmd.log" &
daemons+=($!)
wait_until is_idle

# A weak table makes each shard last long enough to be killed.
heuristic=(-H 'compress(pdb,16)')
"$PATDB" scramble rotation --count 16000 --seed 1 >"$work/boards.txt"
array=$("$scripts/cluster.sh" submit "$work/run" 4 rotation "$work/boards.txt" "${heuristic[@]}")
wait_until is_running "${array}_2"
scancel --signal=KILL --full "${array}_2"
wait_until queue_is_empty

if "$scripts/cluster.sh" merge "$work/run" >/dev/null 2>"$work/merge.log"; then
    echo "the merge missed the killed shard" >&2
    exit 1
fi
grep 'missing shards: 2\.' "$work/merge.log"
"$scripts/cluster.sh" retry "$work/run" 2>&1 | grep 'solves shards 2$'
wait_until queue_is_empty

without_times() { sed -E 's/"seconds":[^,]*,//'; }
"$scripts/cluster.sh" merge "$work/run" | without_times >"$work/merged.jsonl"
"$PATDB" solve rotation "$work/boards.txt" "${heuristic[@]}" --tables "$work/run/tables" --format json |
    without_times | cmp - "$work/merged.jsonl"
echo "$(wc -l <"$work/merged.jsonl") answers are those of a single run"
