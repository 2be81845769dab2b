#!/usr/bin/env bash
# Checks that programs written against the first release still compile and run.
set -euo pipefail
cd "$(dirname "$0")/.."

release=$(<solver/tests/release/commit)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# The release's examples and API test use no crate but patdb, so rustc can link them straight to the
# library that `cargo test` has built. A package of their own would compile the library again.
library=$(cargo test --quiet --locked --workspace --no-run --message-format json |
    grep --only-matching '[^"]*/libpatdb-[0-9a-f]*\.rlib')
run_released() {
    git show "$release:solver/$1" |
        rustc - --edition 2024 --codegen opt-level=2 --cap-lints allow -o "$work/program" "${@:2}" \
            --extern "patdb=$library" -L "dependency=${library%/*}"
    PATDB_TABLES=$work/tables "$work/program"
}
for example in solve own_heuristic hanoi; do
    run_released "examples/$example.rs"
done
run_released tests/it/api.rs --test
