#!/usr/bin/env python3
"""Measures patdb against its peers, on the same input, and checks that the answers agree.

Run it on an idle machine. A row whose peer is not given is skipped.

With --release, it runs no peer. It times each of a row's patdb commands against an earlier
release's binary instead, in alternating runs.

Example: scripts/benchmark.py rotation cube/solve-256m --cases CASES --baseline ./rotation_ida
"""

import argparse
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from bench import (
    corners_first,
    cube,
    cubers,
    fast,
    limits,
    methods,
    page,
    proofs,
    python,
    rotation,
    tiles,
    tws,
)
from bench.harness import Bench, MissingPeerError, WrongAnswerError
from bench.release import ReleaseBench

SUITES = (
    rotation,
    cube,
    fast,
    cubers,
    corners_first,
    tiles,
    tws,
    proofs,
    methods,
    limits,
    python,
    page,
)
PEERS: dict[str, str] = {name: about for suite in SUITES for name, about in suite.PEERS.items()}
ROWS: dict[str, Callable[[Bench], None]] = {
    f"{suite.__name__.split('.')[-1]}/{name}".replace("_", "-"): row
    for suite in SUITES
    for name, row in suite.ROWS.items()
}
SLOW_ROWS = {f"cube/{name}" for name in cube.SLOW_ROWS}
SLOW_ROWS |= {f"proofs/{name}" for name in proofs.SLOW_ROWS}
SLOW_ROWS |= {f"methods/{name}" for name in methods.SLOW_ROWS}


def rows_named(wanted: str) -> list[str]:
    """The rows that a word on the command line stands for."""
    return [
        name
        for name in ROWS
        if wanted in (name, name.split("/")[0], "slow" if name in SLOW_ROWS else "quick")
    ]


def parse_arguments() -> argparse.Namespace:
    """The command line."""
    parser = argparse.ArgumentParser(
        description=__doc__,
        epilog="rows:\n  " + "\n  ".join(name + " (slow)" * (name in SLOW_ROWS) for name in ROWS),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    built = Path(__file__).resolve().parent.parent / "target/release/patdb"
    parser.add_argument("rows", nargs="*", help="suites, SUITE/ROW, quick or slow; all by default")
    parser.add_argument("--patdb", type=Path, default=built, help="our binary")
    parser.add_argument("--release", type=Path, help="an earlier release's binary, to compare with")
    parser.add_argument("--cases", type=Path, required=True, help="the folder of cases")
    parser.add_argument("--scratch", type=Path, help="keep inputs and tables in this folder")
    for name, about in PEERS.items():
        parser.add_argument(f"--{name}", dest=name, metavar="PATH", type=Path, help=about)
    arguments = parser.parse_args()
    for wanted in arguments.rows:
        if not rows_named(wanted):
            parser.error(f"there is no suite or row {wanted}")
    if not arguments.patdb.is_file():
        parser.error(f"there is no {arguments.patdb}: run cargo build --release")
    if arguments.release and not arguments.release.is_file():
        parser.error(f"there is no {arguments.release}")
    if arguments.release and any(getattr(arguments, name) for name in PEERS):
        parser.error("--release runs no peer: leave the peers out")
    return arguments


def main() -> int:
    """Prints a Markdown table. Only a wrong answer is a failure; a missed target is marked."""
    arguments = parse_arguments()
    wanted = [name for word in arguments.rows for name in rows_named(word)] or list(ROWS)
    peers = {name: getattr(arguments, name) for name in PEERS}
    status = 0
    with tempfile.TemporaryDirectory() as temporary:
        scratch = (arguments.scratch or Path(temporary)).resolve()
        scratch.mkdir(parents=True, exist_ok=True)
        setting = (arguments.patdb.resolve(), arguments.cases.resolve(), scratch, peers)
        release = arguments.release
        bench = ReleaseBench(*setting, release=release.resolve()) if release else Bench(*setting)
        print("| Work | Measured | Target |\n|---|---|---|")
        for name in wanted:
            try:
                with bench.row(name):
                    ROWS[name](bench)
            except MissingPeerError as missing:
                print(f"{name} skipped: {missing}", file=sys.stderr)
            except WrongAnswerError as wrong:
                print(f"{name} FAILED: {wrong}", file=sys.stderr)
                status = 1
    print(f"\nTargets missed: {len(bench.missed)}")
    return status


if __name__ == "__main__":
    sys.exit(main())
