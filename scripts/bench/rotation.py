"""The Rotation Game, against a contest solution and against twsearch's table builder."""

import itertools
import re
import shutil
from collections.abc import Callable
from functools import partial
from pathlib import Path

from .harness import Bench, Run, agree, median, medians

PEERS = {
    "baseline": "a solution of UVa 1343: IDA* on misplaced cells, boards on standard input",
    "twsearch": "the binary of rokicki/twsearch",
}

# The baseline's times have a long tail, so its mean needs a large sample.
SAMPLE = 1000
LINES = {
    "A": (0, 2, 6, 11, 15, 20, 22),
    "B": (1, 3, 8, 12, 17, 21, 23),
    "C": (10, 9, 8, 7, 6, 5, 4),
    "D": (19, 18, 17, 16, 15, 14, 13),
}
CENTRE = {cell for line in LINES.values() for cell in line[2:5]}


def random_boards(bench: Bench, count: int) -> Path:
    """A file of seeded boards. A shorter file is the start of a longer one."""
    path = bench.scratch / f"boards-{count}.txt"
    if not path.exists():
        bench.patdb("scramble", "rotation", "--count", count, "--seed", 1, stdout=path)
    bench.patdb("generate", "rotation")
    return path


def boards(bench: Bench) -> None:
    """A million boards for us, and their first thousand for the baseline."""
    peer = bench.peer("baseline")
    sample, million = random_boards(bench, SAMPLE), random_boards(bench, 1_000_000)
    answers, sampled = bench.scratch / "answers.txt", sample.read_text().splitlines(keepends=True)
    ours, theirs = [], []
    # The sides take turns, a hundred of the baseline's boards at a time.
    for start in range(0, SAMPLE, 100):
        if peer:
            part = bench.write("part.txt", "".join(sampled[start : start + 100]))
            theirs.append(bench.run(peer, stdin=part))
        ours.append(bench.patdb("solve", "rotation", stdin=million, stdout=answers).cpu)
    plain = bench.patdb("solve", "rotation", "-H", "misplaced", stdin=sample)
    if not peer:
        return
    expected, seconds = "".join(run.stdout for run in theirs), sum(run.cpu for run in theirs)
    with answers.open() as lines:
        agree("answers", "".join(itertools.islice(lines, 2 * SAMPLE)), expected)
    per_board = sum(ours) / len(ours) / 1e6
    bench.ratio("A million random boards, per board", per_board, seconds / SAMPLE, 35_000)
    agree("answers", plain.stdout, expected)
    bench.ratio("A thousand boards with `misplaced`", plain.cpu, seconds, 1)


def textbook(bench: Bench) -> None:
    """A judge's file, with and without the table on disk."""
    judge, folder = bench.cases / "rotation/textbook.in", bench.scratch / "textbook"
    peer = bench.peer("baseline")

    def solve(is_first_run: bool) -> Run:
        if is_first_run:
            shutil.rmtree(folder, ignore_errors=True)
        return bench.patdb("solve", "rotation", tables=folder, stdin=judge)

    first, later = median(lambda: solve(True), 15), median(lambda: solve(False), 15)
    if peer:
        theirs = median(lambda: bench.run(peer, stdin=judge), 3)
        agree("answers", [first.stdout, later.stdout], [theirs.stdout] * 2)
        bench.ratio("A judge's file, no table yet", first.cpu, theirs.cpu, 20)
        bench.ratio("The same, table on disk", later.cpu, theirs.cpu, 200)


def one_digit_definition() -> str:
    """The table's abstraction as a `.tws` file: one digit's cells, and the rest."""
    goal = " ".join("1" if cell in CENTRE else "2" for cell in range(24))
    blocks = [f"Set CELLS 24 1\nSolved\nCELLS\n{goal}\nEnd\n"]
    for letter, line in LINES.items():
        source = dict(zip(line, line[1:] + line[:1], strict=True))
        row = " ".join(str(source.get(cell, cell) + 1) for cell in range(24))
        blocks.append(f"Move {letter}\nCELLS\n{row}\nEnd\n")
    return "".join(blocks)


def build(bench: Bench) -> None:
    """The 735,471-entry table."""
    peer = bench.peer("twsearch")
    generate = partial(bench.patdb, "generate", "rotation", "--force", "--format", "json")
    if not peer:
        generate()
        return
    definition = bench.write("digit.tws", one_digit_definition())
    flags = ("-q", "-F", "-g", "-t", "1", "-M", "256", "--nowrite")
    theirs, ours = medians([partial(bench.run, peer, *flags, definition), generate], 7)
    counts = [int(count) for count in re.findall(r"Dist \d+ cnt (\d+)", theirs.stdout)]
    agree("counts", ours.json()[0]["counts"], [count for count in counts if count])
    bench.ratio("Building the table", ours.cpu, theirs.cpu, 25)


def threads(bench: Bench) -> None:
    """Ten million boards, on one thread and on two."""
    source, answers = random_boards(bench, 10_000_000), bench.scratch / "answers.txt"

    def solve(count: int) -> Run:
        return bench.patdb("solve", "rotation", threads=count, stdin=source, stdout=answers)

    one, two = medians([lambda: solve(1), lambda: solve(2)], 3)
    bench.ratio("Two threads on ten million boards, wall time", two.wall, one.wall, 1.7)
    bench.at_most("Peak memory on ten million boards", max(one.peak_mib, two.peak_mib), 32, "MiB")
    source.unlink()


def census(bench: Bench) -> None:
    """All boards with eight of each digit."""
    run = median(lambda: bench.patdb("census", "rotation", "--format", "json"), 3)
    agree("boards", sum(run.json()[0]["counts"]), 735_471 * 12_870)
    bench.at_most("The census of all boards", run.cpu, 3, "s")


ROWS: dict[str, Callable[[Bench], None]] = {
    row.__name__: row for row in (threads, boards, textbook, build, census)
}
