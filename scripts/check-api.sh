#!/usr/bin/env bash
# Checks that the two crates' API has only grown since the first release.
set -euo pipefail
cd "$(dirname "$0")/.."

release=$(<solver/tests/release/commit)
semver_checks_version=0.51.0
target=${CARGO_TARGET_DIR:-target}

# Optimising the tool would take far longer than it runs.
cargo install --quiet --locked --debug --root "$target/tools" "cargo-semver-checks@$semver_checks_version" \
    --config 'profile.dev.package."*".opt-level=0' --config profile.dev.debug=false
# Calling this a minor release allows additions and forbids breaks, whatever the version number is.
"$target/tools/bin/cargo-semver-checks" semver-checks --package patdb --package patdb-generator \
    --baseline-rev "$release" --release-type minor
