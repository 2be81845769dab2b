"""Puzzles from `.tws` files, against twsearch on the same files."""

import re
import shutil
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from .harness import Argument, Bench, Run, agree, median

PEERS = {"twsearch": "the binary of rokicki/twsearch"}

CUBE = "main/3x3x3.tws"
MEMORY_MIB = 256
# A side that takes less CPU time than this is run several times.
SHORT_SECONDS = 1.0
# The peer's census is stopped after so long. The ratio is then a lower bound.
PATIENCE_SECONDS = 60


def steady(attempt: Callable[[], Run]) -> Run:
    """One run if it is long, and otherwise the median of five more."""
    first = attempt()
    return first if first.cpu > SHORT_SECONDS else median(attempt, 5)


def census(bench: Bench, puzzle: str, options: Sequence[str], peer_mib: int, target: float) -> Run:
    """Our census and twsearch's, which must agree as far as that got. Returns ours."""
    peer, path = bench.peer("twsearch"), bench.cases / "tws/puzzles" / puzzle
    memory = f"{MEMORY_MIB}M"
    ours = steady(
        lambda: bench.patdb("census", path, *options, "--memory", memory, "--format", "json")
    )
    if not peer:
        return ours
    flags: list[Argument] = ["-t", 1, "-M", peer_mib, "--nowrite", "-g", *options]
    theirs = bench.run("timeout", PATIENCE_SECONDS, peer, *flags, path, codes=(0, 124))
    counts = [int(count) for count in re.findall(r"Dist \d+ cnt ([1-9]\d*)", theirs.stdout)]
    was_stopped = theirs.wall >= PATIENCE_SECONDS
    agree("counts", ours.json()[0]["counts"][: len(counts) if was_stopped else None], counts)
    work = f"The census of `{' '.join([path.name, *options])}`"
    remark = f", the peer stopped after {len(counts)} levels" if was_stopped else ""
    bench.ratio(work + remark, ours.cpu, theirs.cpu, target)
    return ours


def corners(bench: Bench) -> None:
    """All 88,179,840 states of the cube's corners."""
    census(bench, "main/2x2x2.tws", [], MEMORY_MIB, 6)


def two_faces(bench: Bench) -> None:
    """All 73,483,200 states of two faces. twsearch stores whole cubes, so it gets more memory."""
    ours = census(bench, CUBE, ["--moves", "R,U"], 4096, 15)
    bench.at_most("Its peak memory", ours.peak_mib, MEMORY_MIB, "MiB")


@dataclass(frozen=True)
class Job:
    """The scrambles of one puzzle under one set of options, and a table folder for each side."""

    bench: Bench
    puzzle: str
    options: str

    @property
    def title(self) -> str:
        """The job as a reader would type it."""
        return f"`{Path(self.puzzle).name} {self.options}".rstrip() + "`"

    @property
    def definition(self) -> Path:
        """The puzzle's file."""
        return self.bench.cases / "tws/puzzles" / self.puzzle

    @property
    def folder(self) -> Path:
        """Holds both sides' tables."""
        return self.bench.scratch / "tws-tables"

    def column(self, name: str) -> list[str]:
        """One column of the job's cases."""
        rows = self.bench.rows("tws/solves.tsv")
        own = (self.puzzle, self.options)
        return [row[name] for row in rows if (row["puzzle"], row["options"]) == own]

    def scrambles(self) -> Path:
        """One sequence to a line."""
        return self.bench.write("scrambles.txt", "\n".join(self.column("scramble")) + "\n")

    def patdb(self, command: str) -> Run:
        """Runs one of our commands on the job."""
        flags = [*self.options.split(), "--memory", f"{MEMORY_MIB}M", "--format", "json"]
        return self.bench.patdb(
            command, self.definition, *flags, tables=self.folder, stdin=self.scrambles()
        )

    def ours(self) -> Run:
        """Solves with whatever tables are in the folder."""
        run = self.patdb("solve")
        agree("lengths", [str(line["length"]) for line in run.json()], self.column("optimal"))
        return run

    def theirs(self, peer: Path, writes: str) -> Run:
        """The same for twsearch, which `writes` its table `always` or `never`."""
        self.folder.mkdir(exist_ok=True)
        flags: list[Argument] = ["-t", 1, "-M", MEMORY_MIB, "--writeprunetables", writes]
        flags += ["--cachedir", self.folder, *self.options.split(), "-s", self.definition]
        run = self.bench.run(peer, *flags, stdin=self.scrambles())
        lengths = re.findall(r"Found 1 solution max depth (\d+)", run.stdout)
        agree("lengths", lengths, self.column("optimal"))
        return run

    def clear(self) -> None:
        """Removes both sides' tables."""
        shutil.rmtree(self.folder, ignore_errors=True)

    def race_from_nothing(self) -> None:
        """Neither side has a table to start with."""

        def afresh() -> Run:
            self.clear()
            return self.ours()

        peer, ours = self.bench.peer("twsearch"), steady(afresh)
        self.clear()
        if peer:
            theirs = steady(lambda: self.theirs(peer, "never"))
            self.bench.ratio(f"{self.title}, no tables yet", ours.cpu, theirs.cpu, 1)

    def race_with_tables(self, target: float) -> None:
        """Each side has the tables that it keeps for these scrambles."""
        peer = self.bench.peer("twsearch")
        self.clear()
        self.patdb("generate")
        ours = steady(self.ours)
        if peer:
            self.theirs(peer, "always")
            theirs = steady(lambda: self.theirs(peer, "never"))
            self.bench.ratio(f"{self.title}, tables cached", ours.cpu, theirs.cpu, target)
        self.clear()


def other_jobs(bench: Bench) -> list[Job]:
    """Every `main/` puzzle that has scrambles, but the whole cube."""
    keys = dict.fromkeys((row["puzzle"], row["options"]) for row in bench.rows("tws/solves.tsv"))
    return [Job(bench, *key) for key in keys if key[0].startswith("main/") and key != (CUBE, "")]


def cube(bench: Bench) -> None:
    """Five cubes that need 13 moves."""
    Job(bench, CUBE, "").race_with_tables(3)


def others(bench: Bench) -> None:
    """The other puzzles' scrambles, on a first run."""
    for job in other_jobs(bench):
        job.race_from_nothing()


def others_cached(bench: Bench) -> None:
    """The other puzzles' scrambles, on a later run."""
    for job in other_jobs(bench):
        job.race_with_tables(1)


ROWS: dict[str, Callable[[Bench], None]] = {
    row.__name__: row for row in (corners, two_faces, cube, others, others_cached)
}
