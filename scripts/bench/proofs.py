"""Long proofs: 24-puzzle boards, and `.tws` puzzles against twsearch with its symmetry."""

import random
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from . import tiles
from .harness import Argument, Bench, Run, agree, median, medians

PEERS = {"twsearch": "the binary of rokicki/twsearch"}

MEMORY_MIB = 256


@dataclass(frozen=True)
class Batch:
    """Some scrambles of a defined puzzle."""

    bench: Bench
    title: str
    definition: Path
    source: Path

    def run(self, command: str, threads: int = 1) -> Run:
        """Runs one of our commands on them."""
        flags = ("--memory", f"{MEMORY_MIB}M", "--format", "json")
        return self.bench.patdb(
            command, self.definition, *flags, threads=threads, stdin=self.source
        )


def twenty_four(bench: Bench) -> None:
    """Six of Korf and Felner's boards, with the default tables."""
    source, lengths = tiles.boards(bench, "korf50-24", ("25", "32", "37", "38", "40", "44"))
    bench.patdb("generate", *tiles.TWENTY_FOUR, threads=2)
    ours = median(partial(tiles.solve, bench, lengths, *tiles.TWENTY_FOUR, source), 3)
    bench.report("Six of Korf and Felner's 24-puzzle boards", f"{ours.cpu:.3g} s")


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
    batch = Batch(bench, f"{count} scrambles of {length} moves, `symm/{name}`", path, source)
    batch.run("generate", threads=2)
    return batch


def defined(bench: Bench, name: str, length: int, count: int) -> None:
    """Both sides have their tables cached."""
    peer, batch = bench.peer("twsearch"), scrambles(bench, name, length, count)
    if not peer:
        batch.run("solve")
        return
    flags: list[Argument] = ["-M", MEMORY_MIB, "--cachedir", bench.tables, "-s", batch.definition]
    search = partial(bench.run, peer, stdin=batch.source)
    search("-t", 2, "--writeprunetables", "always", *flags)
    attempt = partial(search, "-t", 1, "--writeprunetables", "never", *flags)
    ours, theirs = medians([partial(batch.run, "solve"), attempt], 3)
    found = re.findall(r"Found 1 solution max depth (\d+)", theirs.stdout)
    agree("lengths", [answer["length"] for answer in ours.json()], list(map(int, found)))
    bench.ratio(batch.title, ours.cpu, theirs.cpu, 5)


def threads(bench: Bench) -> None:
    """One scramble that takes seconds, on one thread and on two."""
    batch = scrambles(bench, "3x3x3.tws", 16, 1)
    one, two = medians([partial(batch.run, "solve", count) for count in (1, 2)], 3)
    bench.ratio("Two threads on 16 moves of `symm/3x3x3.tws`, wall time", two.wall, one.wall, 1.7)


ROWS: dict[str, Callable[[Bench], None]] = {
    "24-puzzle": twenty_four,
    "3x3x3": partial(defined, name="3x3x3.tws", length=14, count=10),
    # A tenth scramble makes twsearch fill its table further, which takes minutes.
    "megaminx": partial(defined, name="megaminx.tws", length=9, count=9),
    "threads": threads,
}
SLOW_ROWS = ("24-puzzle",)
