"""The cube's steps, the PLL cases and scrambles as moves."""

import re
import shutil
from collections.abc import Callable
from functools import partial
from pathlib import Path

from .harness import Argument, Bench, Run, agree, median, medians

PEERS: dict[str, str] = {}

PLL = Path(__file__).resolve().parents[2] / "data/cube/pll.csv"
STEPS = ("cross", "xcross", "eo", "eoline", "eocross", "222", "roux", "dr", "corners")


def cubes(bench: Bench, count: int, form: str = "state") -> Path:
    """A file of random cubes."""
    drawn = bench.patdb("scramble", "cube", "--count", count, "--seed", 1, "--as", form)
    return bench.write(f"cubes-{count}.txt", drawn.stdout)


def first_run(bench: Bench) -> None:
    """Each step with no tables, on the slowest of five cubes."""
    folder = bench.scratch / "step-tables"

    def attempt(step: str, state: str) -> float:
        shutil.rmtree(folder, ignore_errors=True)
        return bench.patdb("solve", "cube", "--step", step, "--state", state, tables=folder).cpu

    states = cubes(bench, 5).read_text().split()
    for step in STEPS:
        slowest = max(attempt(step, state) for state in states)
        bench.at_most(f"`--step {step}` on a first run", 1000 * slowest, 2000, "ms")


def crosses(bench: Bench) -> None:
    """The best cross of any colour."""
    puzzle = ("cube", "--step", "cross", "--neutral")
    bench.patdb("generate", *puzzle)
    run = median(partial(bench.patdb, "solve", *puzzle, cubes(bench, 10_000)), 3)
    bench.at_least("Crosses, `--neutral`", 10_000 / run.cpu, 20_000, "a second")


def definition(bench: Bench, step: str) -> Path:
    """The cases' cube, with the goal of a step. A slot is known by the faces that move it."""
    text = (bench.cases / "tws/puzzles/main/3x3x3.tws").read_text()
    goal = "Solved\n"
    for name in ("EDGE", "CORNER"):
        rows = re.findall(rf"^Move (\w)\n(?:.*\n)*?{name}\n(.*)", text, re.M)
        moved = {face: [int(source) for source in row.split()] for face, row in rows}
        slots = range(len(moved["U"]))
        faces = [{face for face in moved if moved[face][slot] != slot + 1} for slot in slots]
        if step == "dr":
            labels, twists = [1 if it & {"U", "D"} else 2 for it in faces], ["0" for _ in slots]
        else:
            kept = [it in map(set, ("DF", "DR", "DB", "DL", "FR", "DFR")) for it in faces]
            labels = [1 + sum(kept[: slot + 1]) if kept[slot] else 1 for slot in slots]
            twists = ["0" if it else "?" for it in kept]
        goal += f"{name}\n{' '.join(map(str, labels))}\n{' '.join(twists)}\n"
    changed = re.sub(r"^Solved\n(?:.*\n)*?(?=End)", goal, text, flags=re.M)
    return bench.write(f"{step}.tws", changed)


def against_twsearch(bench: Bench, step: str, count: int) -> None:
    """The same scrambles and the same goal, with both sides' tables cached."""
    peer, source = bench.peer("twsearch"), cubes(bench, count, "moves")
    puzzle = ("cube", "--step", step, "--memory", "256M", "--format", "json")
    bench.patdb("generate", *puzzle, threads=2)
    attempts: list[Callable[[], Run]] = [partial(bench.patdb, "solve", *puzzle, source)]
    if peer:
        flags: list[Argument] = ["-t", 1, "-M", 256, "--cachedir", bench.tables]
        search = partial(bench.run, peer, *flags, "--writeprunetables", stdin=source)
        search("always", "-s", definition(bench, step))
        attempts.append(partial(search, "never", "-s", definition(bench, step)))
    ours, *others = medians(attempts, 3)
    for theirs in others:
        found = re.findall(r"Found 1 solution max depth (\d+)", theirs.stdout)
        agree("lengths", [str(answer["length"]) for answer in ours.json()], found)
        bench.ratio(f"`--step {step}` on {count:,} cubes", ours.cpu, theirs.cpu, 10)


def pll(bench: Bench) -> None:
    """A whole run for each case."""
    bench.patdb("generate", "cube", threads=2)
    header, *rows = PLL.read_text().splitlines()
    arguments = ("solve", "cube", "--auf", "--memory", "256M")
    times = {
        row.split(",")[0]: median(
            partial(bench.patdb, *arguments, bench.write("case.csv", f"{header}\n{row}\n")), 3
        ).cpu
        for row in rows
    }
    slowest = max(times, key=times.__getitem__)
    bench.at_most(f"The slowest PLL case, {slowest}", times[slowest], 0.1, "s")


def scrambles(bench: Bench) -> None:
    """Random states, as moves."""
    for puzzle, count in (("cube", 1_000), ("2x2x2", 10_000)):
        arguments: list[Argument] = ["scramble", puzzle, "--as", "moves", "--seed", 1]
        bench.patdb(*arguments)
        run = median(partial(bench.patdb, *arguments, "--count", count), 3)
        bench.at_most(f"{count:,} scrambles of `{puzzle}`, as moves", run.cpu, 2, "s")


ROWS: dict[str, Callable[[Bench], None]] = {
    **{row.__name__: row for row in (first_run, crosses, pll, scrambles)},
    "xcross": partial(against_twsearch, step="xcross", count=1_000),
    "dr": partial(against_twsearch, step="dr", count=1_000),
}
