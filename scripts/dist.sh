#!/usr/bin/env bash
# Leaves all that is published in target/dist: the site, and this system's wheel and binary.
# It needs Rust, Python 3 and Node.js.
set -euo pipefail
cd "$(dirname "$0")/.."
dist=target/dist
rm -rf "$dist"
mkdir -p "$dist"

scripts/web.sh --build
cp -r target/site "$dist/site"

python3 -m venv target/python
target/python/bin/pip install --quiet --disable-pip-version-check --constraint .ci/requirements.txt maturin
target/python/bin/maturin build --release --locked --strip --manifest-path solver/python/Cargo.toml --out "$dist"
target/python/bin/maturin sdist --manifest-path solver/python/Cargo.toml --out "$dist"

cargo build --release --locked
name=$(target/release/patdb --version | tr ' ' -)-$(rustc --print host-tuple)
tar -czf "$dist/$name.tar.gz" LICENSE -C target/release patdb
ls "$dist"
