#!/usr/bin/env bash
# Builds the browser page into target/site, and serves it on localhost. It needs Rust and Node.js.
#
#     scripts/web.sh [PORT]     build and serve, by default on port 8000
#     scripts/web.sh --build    only build
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=scripts/targets.sh
source scripts/targets.sh

if [[ ! ${1:-8000} =~ ^(--build|[0-9]+)$ ]]; then
    echo "usage: scripts/web.sh [PORT | --build]" >&2
    exit 2
fi
site=$PWD/target/site
export CARGO_TARGET_DIR=$PWD/target/other

need_rust wasm32-unknown-unknown
RUSTFLAGS="--cfg patdb_page -C target-feature=+simd128" \
    cargo build --locked --package patdb-web --profile page --target wasm32-unknown-unknown
rm -rf "$site"
# Optimising the tool would take far longer than it runs.
cargo run --quiet --locked --package patdb-bindgen --config profile.dev.opt-level=0 -- \
    "$CARGO_TARGET_DIR/wasm32-unknown-unknown/page/patdb_web.wasm" "$site"

cd solver/web
npm ci --silent --no-audit --no-fund
npx tsc --outDir "$site"
cp static/* ../../LICENSE "$site"

if [[ ${1-} != --build ]]; then
    exec npx sirv "$site" --dev --host localhost --port "${1:-8000}"
fi
