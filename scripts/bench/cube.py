"""Rubik's cube, against Voltara/vcube."""

import re
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from .harness import Argument, Bench, Run, agree, has_avx512, median, medians

PEERS = {"vcube": "vc-optimal from Voltara/vcube, with its table 108 enabled and on huge pages"}


@dataclass(frozen=True)
class Pairing:
    """Our table and the peer's next larger one, and the cubes that they are timed on."""

    memory: str
    coordinate: int
    peer_size: str
    length: int
    target: float

    def __str__(self) -> str:
        return f"`--memory {self.memory}` against {self.peer_size}"


SMALL = Pairing("256M", 108, "325 MB", 16, 10)
LARGE = Pairing("2G", 112, "2.6 GB", 17, 10 if has_avx512() else 7)
# The cubes that a side solves in one turn.
TURN = 5
RANDOM_CUBES = 30


def cubes(bench: Bench, length: int) -> list[dict[str, str]]:
    """The cases that need so many moves."""
    return [row for row in bench.rows("cube/optimal.tsv") if int(row["optimal"]) == length]


def peer_command(bench: Bench, pairing: Pairing, afresh: bool = False) -> list[Argument] | None:
    """Runs a copy of the peer, since it keeps its tables beside its binary."""
    peer = bench.peer("vcube")
    if not peer:
        return None
    folder = bench.scratch / f"vcube-{pairing.coordinate}"
    if afresh:
        shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(exist_ok=True)
    return [shutil.copy(peer, folder), "-c", pairing.coordinate, "-w", 1]


def generate(bench: Bench, memory: str, *flags: str, threads: int = 1) -> Run:
    """Builds the default tables at one size, unless they are there."""
    arguments = ("generate", "cube", "--memory", memory, "--format", "json", *flags)
    return bench.patdb(*arguments, threads=threads)


def solve(bench: Bench, memory: str, cases: list[dict[str, str]], threads: int = 1) -> float:
    """The seconds of search for these cubes, of three runs the median."""
    generate(bench, memory, threads=2)
    source = bench.write("cubes.txt", "".join(case["facelets"] + "\n" for case in cases))
    arguments = ("solve", "cube", "-H", "pdb", "--memory", memory, "--format", "json")
    totals = []
    for _ in range(3):
        answers = bench.patdb(*arguments, threads=threads, stdin=source).json()
        lengths = [answer["length"] for answer in answers]
        agree("lengths", lengths, [int(case["optimal"]) for case in cases])
        totals.append(float(sum(answer["seconds"] for answer in answers)))
    return sorted(totals)[1]


def build(bench: Bench, pairing: Pairing) -> None:
    """Both sides build their tables. The peer's larger one takes a quarter of an hour."""
    peer = peer_command(bench, pairing, afresh=True)
    ours = generate(bench, pairing.memory, "--force")
    if peer:
        theirs = bench.run(*peer, "--no-input")
        bench.ratio(f"Building the table, {pairing}", ours.cpu, theirs.cpu, 3)
    mebibytes = sum(table["bytes"] for table in ours.json()) / 2**20
    allowed = max(512, 1.25 * mebibytes)
    bench.at_most(f"Peak memory of the {pairing.memory} build", ours.peak_mib, allowed, "MiB")


def race(bench: Bench, pairing: Pairing) -> None:
    """Both sides solve the same cubes. They take turns, so a machine's drift hits both alike."""
    peer, cases = peer_command(bench, pairing), cubes(bench, pairing.length)
    ours = theirs = 0.0
    for start in range(0, len(cases), TURN):
        turn = cases[start : start + TURN]
        ours += solve(bench, pairing.memory, turn)
        if not peer:
            continue
        scrambles = bench.write("scrambles.txt", "".join(case["scramble"] + "\n" for case in turn))
        answers = re.findall(r"^\d+ (\S+) (\d+) ", bench.run(*peer, stdin=scrambles).stdout, re.M)
        agree("lengths", [pairing.length] * len(turn), [int(length) for _, length in answers])
        theirs += sum(float(seconds) for seconds, _ in answers)
    if peer:
        work = f"A {pairing.length}-move cube, {pairing}"
        bench.ratio(work, ours / len(cases), theirs / len(cases), pairing.target)


def threads(bench: Bench) -> None:
    """One 18-move cube and the default build, on one thread and on two."""
    one, two = (solve(bench, LARGE.memory, cubes(bench, 18)[:1], count) for count in (1, 2))
    bench.ratio("Two threads on an 18-move cube, wall time", two, one, 1.7)
    attempt = partial(generate, bench, SMALL.memory, "--force")
    builds = medians([partial(attempt, threads=count) for count in (1, 2)], 3)
    bench.ratio("Two threads on the 256M build, wall time", builds[1].wall, builds[0].wall, 1.7)


def opening(bench: Bench) -> None:
    """A whole run that maps and checks the table of 2 GiB, and reads it once."""
    tables = generate(bench, LARGE.memory, threads=2).json()
    arguments = ("eval", "cube", "--state", "R U", "-H", "pdb", "--memory", LARGE.memory)
    seconds = median(lambda: bench.patdb(*arguments), 5).wall
    gibibytes = sum(table["bytes"] for table in tables) / 2**30
    bench.at_most("Opening and checking a cached table", seconds / gibibytes, 0.15, "s per GiB")


def rebuild(bench: Bench, memory: str) -> str:
    """Builds the tables of one size anew, and says what that took."""
    run = generate(bench, memory, "--force")
    return f"{run.cpu:.3g} s and {run.peak_mib:,.0f} MiB to build"


def small_sizes(bench: Bench) -> None:
    """Our own times at the small sizes that have no peer, on the cubes of `solve-256m`."""
    cases = cubes(bench, SMALL.length)
    for memory in ("32M", "128M", "1G"):
        built = rebuild(bench, memory)
        seconds = solve(bench, memory, cases) / len(cases)
        bench.report(f"`--memory {memory}`", f"{built}, {seconds:.3g} s for {SMALL.length} moves")


def large_sizes(bench: Bench) -> None:
    """Our own times on random cubes, whose lengths must be the same at every size."""
    lines = (bench.cases / "cube/random.txt").read_text().splitlines(keepends=True)
    source = bench.write("random.txt", "".join([it for it in lines if it[0] != "#"][:RANDOM_CUBES]))
    lengths = None
    for memory in ("2G", "8G", "16G"):
        built = rebuild(bench, memory)
        run = bench.patdb("solve", "cube", source, "--memory", memory, "--format", "json")
        found = [answer["length"] for answer in run.json()]
        lengths = lengths or found
        agree("lengths", found, lengths)
        millions = sum(answer["generated"] for answer in run.json()) / RANDOM_CUBES / 1e6
        solved = (
            f"{run.cpu / RANDOM_CUBES:.3g} s and {millions:.0f} million nodes for a random cube"
        )
        bench.report(f"`--memory {memory}`", f"{built}, {solved}")


ROWS: dict[str, Callable[[Bench], None]] = {
    "build-256m": partial(build, pairing=SMALL),
    "solve-256m": partial(race, pairing=SMALL),
    "build-2g": partial(build, pairing=LARGE),
    "solve-2g": partial(race, pairing=LARGE),
    **{row.__name__: row for row in (threads, opening, small_sizes, large_sizes)},
}
# The rows that build large tables, which takes minutes.
SLOW_ROWS = ("build-2g", "solve-2g", "threads", "opening", "small-sizes", "large-sizes")
