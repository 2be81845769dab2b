#!/usr/bin/env python3
"""Measures patdb against its peers, on the same input, and checks that the answers agree.

Run it on an idle machine. A row whose peer is not given is skipped.

Example: scripts/benchmark.py rotation cube/solve-256m --cases CASES --baseline ./rotation_ida
"""

import argparse
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from bench import corners_first, cube, limits, rotation, tiles, tws
from bench.harness import Bench, MissingPeerError, WrongAnswerError

SUITES = (rotation, cube, corners_first, tiles, tws, limits)
PEERS: dict[str, str] = {name: about for suite in SUITES for name, about in suite.PEERS.items()}
ROWS: dict[str, Callable[[Bench], None]] = {
    f"{suite.__name__.split('.')[-1]}/{name}".replace("_", "-"): row
    for suite in SUITES
    for name, row in suite.ROWS.items()
}


def parse_arguments() -> argparse.Namespace:
    """The command line."""
    parser = argparse.ArgumentParser(
        description=__doc__,
        epilog="rows:\n  " + "\n  ".join(ROWS),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    release = Path(__file__).resolve().parent.parent / "target/release/patdb"
    parser.add_argument("rows", nargs="*", help="suites or SUITE/ROW; all by default")
    parser.add_argument("--patdb", type=Path, default=release, help="our binary")
    parser.add_argument("--cases", type=Path, required=True, help="the folder of cases")
    parser.add_argument("--scratch", type=Path, help="keep inputs and tables in this folder")
    for name, about in PEERS.items():
        parser.add_argument(f"--{name}", dest=name, metavar="PATH", type=Path, help=about)
    arguments = parser.parse_args()
    for wanted in arguments.rows:
        if not any(wanted in (name, name.split("/")[0]) for name in ROWS):
            parser.error(f"there is no suite or row {wanted}")
    if not arguments.patdb.is_file():
        parser.error(f"there is no {arguments.patdb}: run cargo build --release")
    return arguments


def main() -> int:
    """Prints a Markdown table. Only a wrong answer is a failure; a missed target is marked."""
    arguments = parse_arguments()
    wanted = arguments.rows or list(ROWS)
    peers = {name: getattr(arguments, name) for name in PEERS}
    status = 0
    with tempfile.TemporaryDirectory() as temporary:
        scratch = (arguments.scratch or Path(temporary)).resolve()
        scratch.mkdir(parents=True, exist_ok=True)
        bench = Bench(arguments.patdb.resolve(), arguments.cases.resolve(), scratch, peers)
        print("| Work | Measured | Target |\n|---|---|---|")
        for name in (
            name for item in wanted for name in ROWS if item in (name, name.split("/")[0])
        ):
            try:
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
