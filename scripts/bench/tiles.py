"""Sliding tiles, against HOG2's table builder and the solvers FifteenPuzzle and 24puzzle."""

import re
import shutil
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from .harness import Argument, Bench, Run, agree, median, medians

PEERS = {
    "hog2": "a program that builds, on one thread, the additive 4x4 table of nathansttt/hog2 for "
    "the blank and the tiles given as arguments, and prints `entries N seconds S`",
    "fifteen": "a program that runs the 7-8 search of hkociemba/FifteenPuzzle on each blank-first "
    "board of standard input, its tables already built, and prints `LENGTH CPU_SECONDS` for each",
    "pdbsearch": "the binary cmd/pdbsearch of clausecker/24puzzle, with genloops and compilefsm "
    "beside it",
}

PAPERS = ("--goal", "blank-first", "--format", "json")
FIFTEEN = ("15-puzzle", *PAPERS)
TWENTY_FOUR = ("24-puzzle", *PAPERS)
# 6-6-6-6 as 24puzzle reads it. Listing tile 0 makes a table zero-aware.
CATALOGUE = "0,1,5,6,10,11,12\n0,2,3,4,7,8,9\n0,13,14,18,19,23,24\n0,15,16,17,20,21,22\n"


def boards(bench: Bench, name: str, wanted: Sequence[str] = ()) -> tuple[Path, list[int]]:
    """A file of the cases' boards, or of those wanted, and their optimal lengths."""
    rows = [row for row in bench.rows(f"tiles/{name}.tsv") if not wanted or row["id"] in wanted]
    lines = ([tile for key, tile in row.items() if re.fullmatch(r"t\d+", key)] for row in rows)
    separator = "," if name.endswith("-24") else " "
    text = "".join(separator.join(line) + "\n" for line in lines)
    return bench.write("-".join([name, *wanted]), text), [int(row["optimal"]) for row in rows]


def solve(bench: Bench, lengths: list[int], *arguments: Argument, threads: int = 1) -> Run:
    """Solves boards whose lengths are known."""
    run = bench.patdb("solve", *arguments, threads=threads)
    agree("lengths", [answer["length"] for answer in run.json()], lengths)
    return run


def entries(run: Run) -> list[int]:
    """The size of each table that `generate` listed."""
    return [table["entries"] for table in run.json()]


def build(bench: Bench) -> None:
    """The 15-puzzle's tables. HOG2 gets a table that fits the cache, where it is fastest."""
    arguments = ("generate", *FIFTEEN, "--memory", "2G", "--force")
    one, two = medians([partial(bench.patdb, *arguments, threads=count) for count in (1, 2)], 5)
    bench.ratio("Two threads on the 15-puzzle's tables, wall time", two.wall, one.wall, 1.7)
    per_entry = max(one.peak_mib, two.peak_mib) * 2**20 / max(entries(one))
    bench.at_most("Peak memory of that build", per_entry, 2, "bytes an entry")
    rate = sum(entries(one)) / one.cpu
    bench.at_least("Building them on one thread", rate / 1e6, 50, "million entries a second")
    if peer := bench.peer("hog2"):
        _, count, _, seconds = bench.run(peer, 1, 2, 3, 4, 5).stdout.split()[-4:]
        bench.ratio("The same against HOG2, per entry", 1 / rate, float(seconds) / int(count), 25)


def eighty(bench: Bench) -> None:
    """The 17 hardest boards. Only the peer's loading is left out."""
    peer = bench.peer("fifteen")
    source, lengths = boards(bench, "fifteen80")
    bench.patdb("generate", *FIFTEEN, "--memory", "2G", threads=2)
    ours = median(lambda: solve(bench, lengths, *FIFTEEN, source, "--memory", "2G"), 3)
    if not peer:
        return
    answers = [line.split() for line in bench.run(peer, stdin=source).stdout.splitlines()]
    agree("lengths", [int(length) for length, _ in answers], lengths)
    theirs = sum(float(seconds) for _, seconds in answers)
    bench.ratio("The 17 boards that need 80 moves", ours.cpu, theirs, 4)


def korf(bench: Bench) -> None:
    """Korf's 100 from nothing, with no flags but the goal."""
    source, lengths = boards(bench, "korf100")
    folder = bench.scratch / "korf-tables"

    def attempt() -> Run:
        shutil.rmtree(folder, ignore_errors=True)
        run = bench.patdb("solve", *FIFTEEN, source, tables=folder)
        agree("lengths", [answer["length"] for answer in run.json()], lengths)
        return run

    bench.at_most("Korf's 100, tables built on the way", median(attempt, 3).cpu, 3, "s")


def threads(bench: Bench) -> None:
    """One board that takes seconds, on one thread and on two."""
    source, lengths = boards(bench, "korf50-24", ["25"])
    bench.patdb("generate", *TWENTY_FOUR, threads=2)
    attempt = partial(solve, bench, lengths, *TWENTY_FOUR, source)
    one, two = medians([partial(attempt, threads=count) for count in (1, 2)], 3)
    bench.ratio("Two threads on 24-puzzle board 25, wall time", two.wall, one.wall, 1.7)


def twenty_four(bench: Bench) -> None:
    """6-6-6-6, zero-aware and reflected on both sides, and both prune duplicates of 12 moves.

    The peer takes minutes to build its tables.
    """
    binary, folder = bench.peer("pdbsearch"), bench.scratch / "24puzzle-tables"
    builds = {
        spec: bench.patdb("generate", *TWENTY_FOUR, "-H", spec, "--force")
        for spec in ("6-6-6-6", "zero-aware(6-6-6-6)")
    }
    if binary:
        catalogue = bench.write("6-6-6-6.cat", CATALOGUE)
        loops_from = partial(bench.run, binary.with_name("genloops"), "-l", 12, "-s")
        loops = bench.write("loops.txt", "".join(loops_from(cell).stdout for cell in range(25)))
        pruner = bench.scratch / "loops.fsm"
        bench.run(binary.with_name("compilefsm"), "-m", pruner, stdin=loops)
        peer = partial(bench.run, binary, "-j", 1, "-t", "-m", pruner, "-d", folder, catalogue)
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
        building, loading = peer().cpu, peer().cpu
        for spec, ours in builds.items():
            bench.ratio(f"Building `{spec}`", ours.cpu, building, 10)

    for name in ("38", "40"):
        source, lengths = boards(bench, "korf50-24", [name])
        attempt = partial(solve, bench, lengths, *TWENTY_FOUR, source, "--memory", "64M")
        ours, *others = medians([attempt, *([partial(peer, stdin=source)] if binary else [])], 3)
        for theirs in others:
            paths = re.findall(r"Solution found: (\S+)", theirs.stdout)
            agree("lengths", [len(path.split(",")) for path in paths], lengths)
            bench.ratio(f"24-puzzle board {name}", ours.cpu, theirs.cpu - loading, 2)


ROWS: dict[str, Callable[[Bench], None]] = {
    row.__name__: row for row in (build, eighty, korf, threads, twenty_four)
}
