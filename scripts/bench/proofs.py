"""Long proofs, against the first release with the same memory, and against twsearch's symmetry."""

import random
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from . import tiles
from .harness import Argument, Bench, Run, agree, has_avx512, medians

PEERS = {"first-release": "the binary of patdb's first release"}

MEMORY = "256M"


@dataclass(frozen=True)
class Batch:
    """Some instances of a puzzle."""

    bench: Bench
    title: str
    puzzle: Sequence[Argument]
    source: Path
    memory: str = MEMORY

    def run(self, binary: Path, command: str, threads: int = 1) -> Run:
        """Both releases keep their tables in one folder, since they have many in common."""
        flags: list[Argument] = ["--memory", self.memory, "--format", "json", "--threads", threads]
        arguments = (command, *self.puzzle, *flags, "--tables", self.bench.tables)
        return self.bench.run(binary, *arguments, stdin=self.source)

    def race(self, target: float, times: int = 3) -> Run:
        """Times both releases, with their tables cached. Returns our run."""
        first = self.bench.peer("first-release")
        binaries = [self.bench.binary, *([first] if first else [])]
        for binary in binaries:
            self.run(binary, "generate", threads=2)
        ours, *others = medians([partial(self.run, binary, "solve") for binary in binaries], times)
        for theirs in others:
            agree("lengths", lengths(ours), lengths(theirs))
            nodes = [sum(answer["generated"] for answer in run.json()) for run in (ours, theirs)]
            work = f"{self.title} ({nodes[0]:,} nodes against {nodes[1]:,})"
            self.bench.ratio(work, ours.cpu, theirs.cpu, target)
        return ours


def lengths(run: Run) -> list[int]:
    """Those of patdb's solutions."""
    return [answer["length"] for answer in run.json()]


def cubes(bench: Bench, memory: str, target: float, times: int) -> None:
    """The first 30 random cubes."""
    lines = (bench.cases / "cube/random.txt").read_text().splitlines(keepends=True)
    source = bench.write("random.txt", "".join([it for it in lines if it[0] != "#"][:30]))
    batch = Batch(bench, f"30 random cubes, `--memory {memory}`", ["cube"], source, memory)
    batch.race(target if has_avx512() else 1.3, times)


def boards(bench: Bench, puzzle: str, name: str, wanted: Sequence[str], target: float) -> None:
    """Boards whose lengths are known."""
    source, expected = tiles.boards(bench, name, wanted)
    title = f"{len(expected)} boards of the {puzzle}"
    ours = Batch(bench, title, [puzzle, "--goal", "blank-first"], source).race(target)
    agree("lengths", lengths(ours), expected)


def scrambles(bench: Bench, name: str, length: int, count: int) -> Batch:
    """Seeded scrambles of a puzzle that has rotations. No face turns twice within three moves."""
    path = bench.cases / "tws/puzzles/symm" / name
    faces = re.findall(r"^Move ([A-Z]+)$", path.read_text(), re.M)
    draw, lines = random.Random(length), []
    for _ in range(count):
        turned: list[str] = []
        while len(turned) < length:
            turned.append(draw.choice([face for face in faces if face not in turned[-2:]]))
        lines.append(" ".join(face + draw.choice(["", "2", "'"]) for face in turned) + "\n")
    source = bench.write(f"{name}.txt", "".join(lines))
    return Batch(bench, f"{count} scrambles of {length} moves, `symm/{name}`", [path], source)


def defined(bench: Bench, name: str, length: int, target: float, sample: int) -> None:
    """Against the first release, and on a `sample` against twsearch with its table cached."""
    scrambles(bench, name, length, 10).race(target)
    if peer := bench.peer("twsearch"):
        batch = scrambles(bench, name, length, sample)
        flags: list[Argument] = ["-M", MEMORY[:-1], "--cachedir", bench.tables, "-s", *batch.puzzle]
        search = partial(bench.run, peer, stdin=batch.source)
        search("-t", 2, "--writeprunetables", "always", *flags)
        attempt = partial(search, "-t", 1, "--writeprunetables", "never", *flags)
        ours, theirs = medians([partial(batch.run, bench.binary, "solve"), attempt], 3)
        found = re.findall(r"Found 1 solution max depth (\d+)", theirs.stdout)
        agree("lengths", lengths(ours), [int(length) for length in found])
        bench.ratio(f"{batch.title}, against twsearch", ours.cpu, theirs.cpu, 5)


def threads(bench: Bench) -> None:
    """One scramble that takes seconds, on one thread and on two."""
    batch = scrambles(bench, "3x3x3.tws", 16, 1)
    batch.run(bench.binary, "generate", threads=2)
    one, two = medians([partial(batch.run, bench.binary, "solve", count) for count in (1, 2)], 3)
    bench.ratio("Two threads on 16 moves of `symm/3x3x3.tws`, wall time", two.wall, one.wall, 1.7)


SIX = ("25", "32", "37", "38", "40", "44")
ROWS: dict[str, Callable[[Bench], None]] = {
    "cube-2g": partial(cubes, memory="2G", target=2, times=3),
    "cube-8g": partial(cubes, memory="8G", target=2.2, times=1),
    "cube-16g": partial(cubes, memory="16G", target=3, times=1),
    "24-puzzle": partial(boards, puzzle="24-puzzle", name="korf50-24", wanted=SIX, target=3),
    "15-puzzle": partial(boards, puzzle="15-puzzle", name="fifteen80", wanted=(), target=1.5),
    "3x3x3": partial(defined, name="3x3x3.tws", length=14, target=4, sample=10),
    # The tenth scramble makes twsearch fill its table further, which takes minutes.
    "megaminx": partial(defined, name="megaminx.tws", length=9, target=2, sample=9),
    "threads": threads,
}
SLOW_ROWS = ("cube-2g", "cube-8g", "cube-16g", "24-puzzle")
