#!/usr/bin/env bash
# Solves a file of instances on a Slurm cluster. docs/cluster.md walks through a run.
set -euo pipefail

usage() {
    cat >&2 <<'END'
usage: cluster.sh submit RUN SHARDS PUZZLE FILE [OPTION]... [-- SOLVE_OPTION]...
       cluster.sh merge RUN
       cluster.sh retry RUN [SHARD]...

RUN is a new folder that every node can see. OPTIONs choose the tables (-H, --memory, --goal);
SOLVE_OPTIONs go to solve alone (--timeout, --all). PATDB names the binary, PATDB_TABLES a shared
table folder (default RUN/tables), and PATDB_SBATCH holds more options for sbatch.
END
    exit 2
}

fail() {
    echo "error: $1" >&2
    exit "${2:-2}"
}

# Submits this script as a job, and prints the job's number.
enqueue() {
    local -a extra
    read -ra extra <<<"${PATDB_SBATCH:-}"
    sbatch --parsable --chdir="$directory" "${extra[@]}" "$@" | cut -d';' -f1
}

# One job builds the tables, or finds them built; the shards start only if it succeeds.
enqueue_shards() {
    local tables array
    tables=$(enqueue --job-name=patdb-generate --output="$run/generate.log" "$0" job-generate "$run")
    array=$(enqueue --job-name=patdb-solve --output="$run/shard-%a.log" --array="$1" \
        --dependency="afterok:$tables" --kill-on-invalid-dep=yes "$0" job-solve "$run")
    echo "job $tables generates the tables; job array $array solves shards $1" >&2
    echo "$array"
}

# Whether patdb, having exited with this status, may have answered every instance.
is_finished() { [[ $1 == [0124] ]]; }

# Only patdb knows how many lines make an instance. This has it read them all and search none.
count_instances() {
    {
        "$patdb" solve "$puzzle" "$run/input" "${options[@]}" -H zero --max-depth 0 --format json 2>/dev/null ||
            is_finished $?
    } | wc -l
}

submit() {
    [[ $# -ge 3 && $1 =~ ^[1-9][0-9]*$ ]] || usage
    shards=$1 puzzle=$2 directory=$PWD options=() solve_options=()
    # Naming the heuristic keeps every shard on the same tables, whatever else is built.
    local input=$3 heuristic=(-H pdb)
    shift 3
    while [[ $# -gt 0 && $1 != -- ]]; do
        case $1 in
            -H | --heuristic) heuristic=("${@:1:2}") && shift ;;
            -H* | --heuristic=*) heuristic=("$1") ;;
            *) options+=("$1") ;;
        esac
        shift || usage
    done
    solve_options=("${@:2}")
    patdb=$(command -v "${PATDB:-patdb}") || fail "patdb is not on the PATH: set PATDB"
    patdb=$(realpath "$patdb")
    options+=(--tables "$(realpath -m "${PATDB_TABLES:-$run/tables}")")
    [[ -f $input ]] || fail "there is no file $input"
    # A mistyped option should fail here, not in the queue.
    "$patdb" solve "$puzzle" "${options[@]}" "${heuristic[@]}" "${solve_options[@]}" \
        --format json --quiet </dev/null
    mkdir "$run" || fail "RUN must be a new folder"
    # A shard that is run again must see the same instances.
    cp "$input" "$run/input"
    instances=$(count_instances) || fail "cannot count the instances of $input" 3
    options+=("${heuristic[@]}")
    declare -p patdb shards instances puzzle directory options solve_options |
        sed 's/^declare /declare -g /' >"$run/settings"
    enqueue_shards "1-$shards"
}

# A shard's answers get their final name only once they are all there.
job_solve() {
    local shard=$SLURM_ARRAY_TASK_ID status=0
    local partial=$run/shard-$shard.$SLURM_JOB_ID.partial
    "$patdb" solve "$puzzle" "$run/input" "${options[@]}" "${solve_options[@]}" \
        --shard "$shard/$shards" --format json >"$partial" || status=$?
    is_finished "$status" || exit "$status"
    # Status 2 stands for an invalid instance, but also for a file that could not be read.
    local answers share=$(((instances + shards - shard) / shards))
    answers=$(wc -l <"$partial")
    [[ $answers -eq $share ]] || fail "shard $shard answered $answers of its $share instances" 3
    echo "$status" >"$run/shard-$shard.status"
    mv "$partial" "$run/shard-$shard.jsonl"
}

missing_shards() {
    local shard
    for shard in $(seq "$shards"); do
        [[ -f $run/shard-$shard.jsonl ]] || echo "$shard"
    done | paste -sd,
}

# Prints the answers in the input's order, and exits as one run of patdb would have.
merge() {
    local missing status
    missing=$(missing_shards)
    [[ -z $missing ]] || fail "missing shards: $missing. Once no job is left, run: $0 retry $run" 3
    # Every line begins {"index":N, and each shard is in order already.
    sort --merge -t: -k2,2n "$run"/shard-*.jsonl
    for status in 2 4 1; do
        grep -qx "$status" "$run"/shard-*.status && exit "$status"
    done
    exit 0
}

retry() {
    local wanted
    wanted=$(IFS=, && echo "$*")
    wanted=${wanted:-$(missing_shards)}
    [[ -n $wanted ]] || fail "no shard is missing"
    enqueue_shards "$wanted"
}

[[ $# -ge 2 ]] || usage
action=$1 run=$(realpath -m "$2")
shift 2
if [[ $action != submit ]]; then
    [[ -f $run/settings ]] || fail "$run is not a submitted run"
    # shellcheck source=/dev/null
    source "$run/settings"
fi
case $action in
    submit) submit "$@" ;;
    merge) merge ;;
    retry) retry "$@" ;;
    job-generate) "$patdb" generate "$puzzle" "${options[@]}" ;;
    job-solve) job_solve ;;
    *) usage ;;
esac
