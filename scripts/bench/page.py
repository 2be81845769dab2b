"""The browser page, as `scripts/web.sh` has built it, in headless Chromium."""

from __future__ import annotations

import gzip
import json
from functools import partial
from pathlib import Path

from .harness import Bench, agree, median

PEERS = {"site": "the built page, such as target/site"}
DRIVER = Path(__file__).resolve().parents[2] / "solver/web/tests/bench.js"
MEMORY = "64M"
# Each takes seconds at most. Between them they use the plain, the batched and the vector search.
SEARCHES = [
    ("rotation", "zero", ["--depth", "9"]),
    ("15-puzzle", "manhattan", []),
    ("15-puzzle", "pdb", []),
    ("cube", "pdb", ["--depth", "16"]),
]
# It needs 80 moves.
HARD_BOARD = "0 12 9 13 15 11 10 14 3 7 2 5 4 8 6 1"


def page(bench: Bench) -> None:
    """Its size, a first visit, and searches against the portable code on one thread."""
    site = bench.peer("site")
    assert site is not None
    size = sum(len(gzip.compress(path.read_bytes(), 6)) for path in site.iterdir())
    bench.at_most("The page's files under gzip", size / 1e6, 1.5, "MB")
    searches = []
    for puzzle, heuristic, how in SEARCHES:
        state = bench.patdb("scramble", puzzle, "--seed", 2, *how, threads=2).stdout.strip()
        state = HARD_BOARD if (puzzle, heuristic) == ("15-puzzle", "pdb") else state
        searches.append(
            {"puzzle": puzzle, "memory": MEMORY, "state": state, "heuristic": heuristic}
        )
    (figures,) = bench.run("env", f"PATDB_SITE={site}", "node", DRIVER, json.dumps(searches)).json()
    bench.at_most("A first visit to a solved Rotation Game", figures["rotation"]["seconds"], 1, "s")
    bench.at_most("A first visit to a solved cube", figures["cube"]["seconds"], 3, "s")
    bench.at_most("The longest of those solutions", figures["cube"]["longest"], 22, "moves")
    for search, ours in zip(searches, figures["searches"], strict=True):
        words = ["solve", search["puzzle"], "--state", search["state"], "-H", search["heuristic"]]
        words += ["--memory", MEMORY, "--threads", "1", "--format", "json", "--tables"]
        portable = partial(bench.run, "env", "PATDB_PORTABLE=1", bench.binary, *words, bench.tables)
        (native,) = median(portable, 3).json()
        agree("the length", ours["length"], native["length"])
        work = f"{search['puzzle']}, {search['heuristic']}: {ours['seconds']:.2f} s in the page"
        bench.at_most(work, ours["seconds"] / native["seconds"], 3, "times the portable code's")


ROWS = {"page": page}
