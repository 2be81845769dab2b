#!/usr/bin/env bash
# Installs patdb from its packages and from a git URL, and runs every puzzle outside the checkout.
# It checks what is committed.
set -euo pipefail
checkout=$(realpath "$(dirname "$0")/..")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export CARGO_TARGET_DIR=$checkout/target/packaging PATDB_TABLES=$work/tables
# It is the packaging that is checked, so nothing is optimised.
export CARGO_PROFILE_DEV_OPT_LEVEL=0 CARGO_PROFILE_DEV_DEBUG=false

# Each puzzle's solution must have its known length.
try() {
    local patdb=$work/$1/bin/patdb
    solves() { "$patdb" solve --quiet --format json "${@:2}" | grep -q "\"length\":$1,"; }
    solves 2 rotation --state 111132323132231222312133
    solves 3 cube --state "R U F"
    solves '[0-9]*' cube --state "R U F" --method corners-first
    solves 6 8-puzzle --state 413726058
    solves 1 swap.tws --state M
    echo "the binary installed from $1 runs every puzzle"
}

(cd "$checkout" && cargo package --package patdb-generator --package patdb --locked --quiet --no-verify)
cd "$work"
printf 'Set A 3 1\nSolved\nEnd\nMove M\nA\n2 1 3\nEnd\n' >swap.tws

version=$(sed -n 's/^version = "\(.*\)"/\1/p' "$checkout/Cargo.toml")
for crate in patdb patdb-generator; do
    tar -xzf "$CARGO_TARGET_DIR/package/$crate-$version.crate"
done
cargo install --quiet --debug --path "patdb-$version" --root package \
    --config "patch.crates-io.patdb-generator.path='$work/patdb-generator-$version'"
try package

cargo install --quiet --debug --locked --git "file://$checkout" --root git patdb
try git
