"""How soon input past the stated limits is refused, and how input below them scales."""

from collections.abc import Callable
from pathlib import Path

from .harness import Argument, Bench, Run

PEERS: dict[str, str] = {}

POCKET_CUBE = Path(__file__).resolve().parents[2] / "data/puzzles/2x2x2.tws"
# Each puzzle, and the options that make its random instances quick to solve.
PUZZLES: dict[Argument, tuple[str, ...]] = {
    "rotation": (),
    "cube": ("--method", "corners-first"),
    "8-puzzle": (),
    POCKET_CUBE: (),
}


def refuse(bench: Bench, *arguments: Argument, text: str = "") -> float:
    """The seconds until patdb refuses this, with 1 GiB of address space."""
    limited = ("sh", "-c", 'ulimit -v 1048576 && exec "$0" "$@"', bench.binary)
    source = bench.write("excess.txt", text)
    run = bench.run(*limited, *arguments, "--tables", bench.tables, stdin=source, codes=(2, 3))
    source.unlink()
    return run.wall


def refusals(bench: Bench) -> None:
    """For each kind of excess, the slowest puzzle."""

    def on_all(*arguments: Argument, text: str = "") -> float:
        return max(refuse(bench, "solve", name, *arguments, text=text) for name in PUZZLES)

    times = {
        "a 200 MB token": on_all(text="1" * 200_000_000),
        "100,000 nested brackets": on_all(text="(" * 100_000 + "R" + ")" * 100_000),
        "commutators that double 60 times": on_all(text="[" * 60 + "R" + ",U]" * 60),
        "a spec nested 20,000 deep": on_all("-H", "max(" * 20_000 + "pdb" + ")" * 20_000),
        "`tiles:1000x1000`": refuse(bench, "solve", "tiles:1000x1000"),
        "14 tiles on the 24-puzzle": refuse(bench, "generate", "24-puzzle", "-H", "pdb(1-14)"),
    }
    for excess, seconds in times.items():
        bench.at_most(f"Refusing {excess}", seconds * 1000, 1000, "ms")


def scaling(bench: Bench) -> None:
    """50,000 instances and 500,000."""

    def solve(puzzle: Argument, count: int) -> Run:
        source, answers = bench.scratch / "instances.txt", bench.scratch / "answers.txt"
        bench.patdb("scramble", puzzle, "--count", count, "--seed", 1, stdout=source)
        return bench.patdb("solve", puzzle, source, *PUZZLES[puzzle], stdout=answers)

    for puzzle in PUZZLES:
        if not PUZZLES[puzzle]:
            bench.patdb("generate", puzzle)
        few, many = solve(puzzle, 50_000), solve(puzzle, 500_000)
        bench.report(
            f"Ten times the instances of `{Path(str(puzzle)).name}`",
            f"{many.cpu / few.cpu:.1f} times the time, "
            f"{many.peak_mib:.0f} MiB against {few.peak_mib:.0f} MiB",
        )


ROWS: dict[str, Callable[[Bench], None]] = {row.__name__: row for row in (refusals, scaling)}
