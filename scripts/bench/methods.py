"""A*, the gap heuristic, `check` and `tune`."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from . import rotation, tiles
from .harness import Argument, Bench, agree, median, medians

PEERS = {
    "pathfinding": "a program that runs `astar` of the pathfinding crate, under the Manhattan "
    "distance, on each blank-first 15-puzzle of standard input, and prints `LENGTH GENERATED`"
}

DATA = Path(__file__).resolve().parents[2] / "data/puzzles"
# Those of Korf's boards for which A* stores from one to ten million states.
BOARDS = ("2", "5", "6", "13", "16")
BY_HAND = "max(pdb(PANCAKE:8-12),pdb(PANCAKE:3-7),pdb(PANCAKE:1-2,10-12),pdb(PANCAKE:5-9))"


def astar(bench: Bench) -> None:
    """The memory for each state, and the rate of nodes against the peer's."""
    peer, (source, lengths) = bench.peer("pathfinding"), tiles.boards(bench, "korf100", BOARDS)
    flags: list[Argument] = [*tiles.FIFTEEN, source, "--method", "astar", "-H", "manhattan"]
    if not peer:
        return
    attempts = [partial(bench.patdb, "solve", *flags), partial(bench.run, peer, stdin=source)]
    ours, theirs = medians(attempts, 3)
    found = [[int(word) for word in line.split()] for line in theirs.stdout.splitlines()]
    agree("lengths", [answer["length"] for answer in ours.json()], lengths)
    agree("lengths", [length for length, _ in found], lengths)
    nodes = sum(answer["generated"] for answer in ours.json()), sum(count for _, count in found)
    bench.ratio("A*, a million nodes", ours.cpu / nodes[0] * 1e6, theirs.cpu / nodes[1] * 1e6, 3)
    stored = bench.patdb("compare", *flags, "--seed", 1).json()[0]["stored"]
    work = f"Its peak memory, with {stored:,} states"
    bench.at_most(work, ours.peak_mib * 2**20 / stored, 40, "bytes a state")


def pancakes(bench: Bench) -> None:
    """100 random stacks of 40."""
    stacks = bench.patdb("scramble", "pancake:40", "--count", 100, "--seed", 1).stdout
    arguments = ("solve", "pancake:40", bench.write("stacks.txt", stacks), "--format", "json")
    run = median(partial(bench.patdb, *arguments), 3)
    nodes = sum(answer["generated"] for answer in run.json())
    work = f"100 stacks of 40 pancakes, in {run.cpu:.2f} s"
    bench.at_least(work, nodes / run.cpu / 1e6, 20, "million nodes a second")


def check(bench: Bench) -> None:
    """A million answers to the Rotation Game, against solving them."""
    boards, answers = rotation.random_boards(bench, 1_000_000), bench.scratch / "answers.txt"
    solve = partial(bench.patdb, "solve", "rotation", boards, stdout=answers)
    judge = partial(bench.patdb, "check", "rotation", boards, "--answers", answers)
    solving, checking = medians([solve, partial(judge, stdout=bench.scratch / "verdicts.txt")], 5)
    work = f"Checking a million answers, in {checking.cpu:.2f} s"
    bench.at_most(work, checking.cpu / solving.cpu, 3, "times solving them")


def twelve_pancakes(bench: Bench) -> Path:
    """The puzzle as a `.tws` file, which has tables and no gap heuristic."""
    blocks = ["Set PANCAKE 12 1\nSolved\nEnd\n"]
    for size in range(2, 13):
        row = " ".join(map(str, [*range(size, 0, -1), *range(size + 1, 13)]))
        blocks.append(f"Move {size}F\nPANCAKE\n{row}\nEnd\n")
    return bench.write("12-pancakes.tws", "".join(blocks))


def tune(bench: Bench) -> None:
    """A minute on two threads for each puzzle. The result is then run on other instances."""
    puzzles: list[tuple[Argument, str, list[str]]] = [
        (twelve_pancakes(bench), "200K", ["pdb", BY_HAND]),
        ("topspin:13", "200K", ["pdb"]),
        ("15-puzzle", "4M", ["pdb"]),
        (DATA / "2x2x2.tws", "50K", ["pdb"]),
        (DATA / "pyraminx.tws", "4K", ["pdb"]),
    ]
    for puzzle, memory, rivals in puzzles:
        common: list[Argument] = [puzzle, "--memory", memory, "--format", "json"]
        tuned = bench.patdb("tune", *common, "--seed", 1, threads=2).json()[0]["heuristic"]
        specs = [f"--heuristic={spec}" for spec in (tuned, *rivals)]
        fresh = ("--random", 200, "--seed", 2)
        ours, *others = bench.patdb("compare", *common, *specs, *fresh, threads=2).json()
        for rival, theirs in zip(rivals, others, strict=True):
            work = f"`tune {Path(str(puzzle)).name} --memory {memory}` against `{rival}`"
            share = ours["generated"] / theirs["generated"]
            bench.at_most(work, share, 1.1 if rival == "pdb" else 1, "times the nodes")


ROWS: dict[str, Callable[[Bench], None]] = {
    row.__name__: row for row in (astar, pancakes, check, tune)
}
SLOW_ROWS = ("tune",)
