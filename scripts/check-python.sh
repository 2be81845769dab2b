#!/usr/bin/env bash
# Builds the wheel from the source distribution, outside the checkout, installs it and tests it.
# Run it in a virtual environment that has the packages of .ci/requirements.txt.
set -euo pipefail
checkout=$(realpath "$(dirname "$0")/..")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

maturin sdist --manifest-path "$checkout/solver/python/Cargo.toml" --out .
# The tests' profile is quicker to build, and checks for overflows.
CARGO_TARGET_DIR=$checkout/target MATURIN_PEP517_ARGS="--profile dev" \
    python -m pip wheel --quiet --no-deps --no-build-isolation ./*.tar.gz
python -m pip install --quiet --no-deps --force-reinstall ./*.whl
python -m mypy.stubtest patdb
python -m pytest --quiet -p no:cacheprovider "$checkout/solver/python/tests"
