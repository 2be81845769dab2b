#!/usr/bin/env bash
# Checks that programs written against the first release still compile and run.
set -euo pipefail
cd "$(dirname "$0")/.."

release=3fc73220ebd92944cd4f867d5ba57965ff9872a7
semver_checks_version=0.51.0
target=${CARGO_TARGET_DIR:-target}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# The release's examples and API test use no crate but patdb, so rustc can link them straight to the
# library that `cargo test` has built. A package of their own would compile the library again.
cargo build --quiet --locked --workspace --all-targets
run_released() {
    git show "$release:solver/$1" |
        rustc - --edition 2024 --codegen opt-level=2 --cap-lints allow -o "$work/program" "${@:2}" \
            --extern "patdb=$target/debug/libpatdb.rlib" -L "dependency=$target/debug/deps"
    PATDB_TABLES=$work/tables "$work/program"
}
for example in solve own_heuristic hanoi; do
    run_released "examples/$example.rs"
done
run_released tests/it/api.rs --test

# Optimising the tool would take far longer than it runs.
cargo install --quiet --locked --debug --root "$target/tools" "cargo-semver-checks@$semver_checks_version" \
    --config 'profile.dev.package."*".opt-level=0' --config profile.dev.debug=false
# Calling this a minor release allows additions and forbids breaks, whatever the version number is.
"$target/tools/bin/cargo-semver-checks" semver-checks --package patdb --package patdb-generator \
    --baseline-rev "$release" --release-type minor
