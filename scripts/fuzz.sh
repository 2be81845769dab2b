#!/usr/bin/env bash
# Fuzzes every parser for SECONDS (300 by default). It needs a nightly toolchain and cargo-fuzz.
# Copy an input that it finds a fault with into solver/fuzz/seeds/, where the tests replay it.
set -euo pipefail
cd "$(dirname "$0")/../solver"

mkdir -p fuzz/corpus/parsers
# The parsers hold no unsafe code, so a sanitizer would only slow the search.
cargo +nightly fuzz run --sanitizer none --debug-assertions --codegen-units 16 parsers \
    fuzz/corpus/parsers fuzz/seeds -- -max_total_time="${1:-300}" -max_len=5000 -timeout=10
