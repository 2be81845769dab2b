"""Short solutions at once, against efrantar/rob-twophase and DeepCubeA's published lengths."""

import re
import shutil
import statistics
import subprocess
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from .harness import Argument, Bench, Run, WrongAnswerError, agree, median

PEERS = {"twophase": "twophase from efrantar/rob-twophase, built by its makefile"}

CUBES = 300
# The sides take turns at the cubes, so that a machine's drift hits both alike.
TURNS = 3
# Either side gives a cube up after so many seconds, which then count as its time.
PATIENCE = 3


def solve(
    bench: Bench, puzzle: str, source: Path, *flags: Argument, threads: int = 1
) -> list[dict[str, Any]]:
    """Our answers, which patdb has replayed."""
    arguments = ("solve", puzzle, source, "--method", "fast", "--format", "json", *flags)
    return bench.patdb(*arguments, threads=threads, codes=(0, 4)).json()


def mean_length(answers: Sequence[dict[str, Any]]) -> float:
    """It is an error if an instance has no solution."""
    agree("instances without a solution", [it["index"] for it in answers if not it["best"]], [])
    return statistics.fmean(answer["upper_bound"] for answer in answers)


def random_cubes(bench: Bench, count: int = CUBES) -> list[list[str]]:
    """The cubes of each turn. Our large tables are built on the way."""
    bench.patdb("generate", "cube", "--method", "fast", threads=2)
    cubes = bench.patdb("scramble", "cube", "--count", count, "--seed", 1).stdout.split()
    return [cubes[turn::TURNS] for turn in range(TURNS)]


def ask_peer(bench: Bench, peer: Path, cubes: list[str], *flags: int | str) -> list[list[float]]:
    """The seconds for each cube, and the lengths of those that it solved. It keeps its tables in
    the folder in which it runs, and has to be ended, since it waits for ever at its input's end."""
    commands = bench.write("commands.txt", "".join(f"solve {cube}\n" for cube in cubes))
    seconds: list[float] = []
    lengths: list[float] = []
    with (
        commands.open() as source,
        subprocess.Popen(
            [peer, *map(str, flags)], cwd=bench.scratch, stdin=source, stdout=subprocess.PIPE
        ) as process,
    ):
        for line in process.stdout or ():
            seconds += [float(it) / 1000 for it in re.findall(rb"^([\d.]+)ms", line)]
            lengths += map(float, re.findall(rb"\((\d+)\)", line))
            if line.startswith(b"Ready") and len(seconds) == len(cubes):
                process.kill()
                return [seconds, lengths]
    raise WrongAnswerError("rob-twophase ended before its last cube")


def to_length(bench: Bench, length: int, count: int) -> None:
    """The time of search until a solution of at most so many moves."""
    peer = bench.peer("twophase")
    ours = theirs = 0.0
    for cubes in random_cubes(bench, count):
        source = bench.write("cubes.txt", "\n".join(cubes))
        answers = solve(bench, "cube", source, "--max-depth", length, "--timeout", PATIENCE)
        agree("longer solutions", [it for it in answers if (it["length"] or 0) > length], [])
        ours += sum(answer["seconds"] for answer in answers)
        if peer:
            theirs += sum(ask_peer(bench, peer, cubes, "-l", length, "-m", 1000 * PATIENCE)[0])
    if peer:
        bench.ratio(f"A random cube to at most {length} moves", ours / count, theirs / count, 2)


def in_time(bench: Bench, milliseconds: int) -> None:
    """The mean length when both sides have the same time."""
    peer = bench.peer("twophase")
    ours: list[dict[str, Any]] = []
    theirs: list[float] = []
    for cubes in random_cubes(bench):
        source = bench.write("cubes.txt", "\n".join(cubes))
        ours += solve(bench, "cube", source, "--timeout", milliseconds / 1000)
        theirs += ask_peer(bench, peer, cubes, "-m", milliseconds)[1] if peer else []
    if peer:
        mean, their_mean = mean_length(ours), statistics.fmean(theirs)
        figures = f"{mean:.2f} moves against {their_mean:.2f}"
        bench.report(f"A random cube in {milliseconds} ms", figures, "shorter", mean < their_mean)


def first_run(bench: Bench) -> None:
    """A whole process with an empty table folder, and then building the large tables."""
    cube, folder = bench.scratch / "random-cube.txt", bench.scratch / "no-tables"
    bench.patdb("scramble", "cube", "--seed", 1, stdout=cube)

    def attempt() -> Run:
        shutil.rmtree(folder, ignore_errors=True)
        arguments = ("solve", "cube", cube, "--method", "fast", "--max-depth", 21)
        return bench.patdb(*arguments, tables=folder)

    bench.at_most("A first run, to at most 21 moves", median(attempt, 5).wall, 1, "s")
    build = bench.patdb("generate", "cube", "--method", "fast", "--format", "json", tables=folder)
    megabytes = sum(table["bytes"] for table in build.json()) / 1e6
    bench.at_most(f"The large tables, built in {build.cpu:.0f} s", megabytes, 676, "MB")
    shutil.rmtree(folder)


def quarter_turns(bench: Bench) -> None:
    """DeepCubeA's cubes."""
    metric, rows = ("--metric", "quarter"), bench.rows("deepcubea/cube.tsv")
    bench.patdb("generate", "cube", "--method", "fast", *metric, threads=2)
    answers = solve(bench, "cube", bench.cases / "deepcubea/cube.tsv", *metric, "--timeout", 1)
    check_bounds(answers, [int(row["optimal_qtm"]) for row in rows])
    bench.at_most("DeepCubeA's cubes in 1 s", mean_length(answers), 23.5, "quarter turns")


def check_bounds(answers: Sequence[dict[str, Any]], shortest: Sequence[int]) -> None:
    """Stops the row unless each shortest length lies within its answer's bounds."""
    pairs = zip(answers, shortest, strict=True)
    wrong = [it for it, length in pairs if not it["lower_bound"] <= length <= it["upper_bound"]]
    agree("answers with wrong bounds", wrong, [])


def twenty_four(bench: Bench) -> None:
    """DeepCubeA's 24-puzzle boards."""
    name = "deepcubea/24-puzzle.tsv"
    shortest = [int(row["optimal"]) for row in bench.rows(name)]
    bench.patdb("generate", "24-puzzle", threads=2)
    for seconds, target in ((0.1, 4), (1, 2)):
        answers = solve(bench, "24-puzzle", bench.cases / name, "--timeout", seconds)
        check_bounds(answers, shortest)
        excess = mean_length(answers) - statistics.fmean(shortest)
        bench.at_most(f"DeepCubeA's 24-puzzles in {seconds} s", excess, target, "moves over")


def large_boards(bench: Bench) -> None:
    """DeepCubeA's larger boards against its mean lengths, and the largest that patdb takes."""
    for puzzle, published in (("35-puzzle", 124.7), ("48-puzzle", 255.7)):
        answers = solve(bench, puzzle, bench.cases / f"deepcubea/{puzzle}.tsv", "--timeout", 1)
        allowed = round(1.15 * published, 1)
        bench.at_most(f"DeepCubeA's {puzzle}s in 1 s", mean_length(answers), allowed, "moves")
    boards = bench.scratch / "boards.txt"
    bench.patdb("scramble", "tiles:10x10", "--count", 20, "--seed", 1, stdout=boards)
    answers = solve(bench, "tiles:10x10", boards)
    slowest = max(answer["seconds"] for answer in answers)
    work = f"The slowest of 20 random 10x10 boards, of {mean_length(answers):,.0f} moves on average"
    bench.at_most(work, slowest, 1, "s")


def memory(bench: Bench) -> None:
    """A search that is long enough for its beams to stop widening."""
    tables = bench.patdb("generate", "24-puzzle", "--format", "json", threads=2).json()
    for puzzle, stored in (("24-puzzle", sum(it["bytes"] for it in tables)), ("tiles:10x10", 0)):
        board = bench.patdb("scramble", puzzle, "--seed", 1).stdout
        flags = ("--method", "fast", "--timeout", 40, "--state", board)
        peak = bench.patdb("solve", puzzle, *flags, threads=2).peak_mib - stored / 2**20
        bench.at_most(f"Peak memory beside the tables, {puzzle} for 40 s", peak, 512, "MiB")


def threads(bench: Bench) -> None:
    """One instance, and the same work, on one thread and on two."""
    random_cubes(bench)
    for puzzle, nodes in (("cube", 50_000_000), ("48-puzzle", 30_000_000)):
        state = bench.write("state.txt", bench.patdb("scramble", puzzle, "--seed", 1).stdout)
        one, two = (solve(bench, puzzle, state, "--max-nodes", nodes, threads=n)[0] for n in (1, 2))
        agree("solutions", one["solution"], two["solution"])
        gain = one["seconds"] / two["seconds"]
        bench.report(f"Two threads on one {puzzle}, wall time", f"{gain:.2f} times")


ROWS: dict[str, Callable[[Bench], None]] = {
    "cube-20": partial(to_length, length=20, count=10 * CUBES),
    "cube-19": partial(to_length, length=19, count=CUBES),
    **{f"cube-{time}ms": partial(in_time, milliseconds=time) for time in (10, 100)},
    **{
        row.__name__: row
        for row in (first_run, quarter_turns, twenty_four, large_boards, memory, threads)
    },
}
