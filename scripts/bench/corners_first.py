"""The corners-first method on random cubes."""

import statistics
from collections.abc import Callable

from .harness import Bench, agree, median

PEERS: dict[str, str] = {}

CUBES = 10_000
SOLVE = ("solve", "cube", "--method", "corners-first", "--format", "json")


def random_cubes(bench: Bench) -> None:
    """The time includes proving the knowledge base and replaying each answer."""
    cubes = bench.scratch / "random-cubes.txt"
    bench.patdb("scramble", "cube", "--count", CUBES, "--seed", 1, stdout=cubes)
    run = median(lambda: bench.patdb(*SOLVE, stdin=cubes), 5)
    lengths = [answer["length"] for answer in run.json() if answer["status"] == "solved"]
    agree("cubes solved", len(lengths), CUBES)
    bench.at_most("Mean length on 10,000 random cubes", statistics.fmean(lengths), 85, "moves")
    bench.report("The longest of them", f"{max(lengths)} moves")
    bench.at_least("Speed on one thread", CUBES / run.cpu, 10_000, "cubes a second")


def first_answer(bench: Bench) -> None:
    """One cube, with an empty table folder."""
    cube, folder = bench.scratch / "random-cube.txt", bench.scratch / "no-tables"
    bench.patdb("scramble", "cube", "--seed", 1, stdout=cube)
    run = median(lambda: bench.patdb(*SOLVE, tables=folder, stdin=cube), 9)
    agree("status", run.json()[0]["status"], "solved")
    bench.at_most("The first answer, with no table on disk", run.wall * 1000, 1000, "ms")


ROWS: dict[str, Callable[[Bench], None]] = {
    row.__name__: row for row in (random_cubes, first_answer)
}
