"""The Python package. Times are those of the call alone, in a process that has the input ready."""

from __future__ import annotations

import statistics

from .harness import Argument, Bench, agree, median

PEERS = {"python": "the interpreter of an environment that has the package"}

# Each program is given the table folder and the number of threads, and prints its figures as JSON.
PRELUDE = """
import json, os, signal, sys, threading, time, patdb
def puzzle(name): return patdb.Puzzle(name, tables=sys.argv[1], threads=int(sys.argv[2]))
def timed(work):
    started = time.perf_counter()
    return work(), time.perf_counter() - started
"""
SOLVE_MANY = """
rotation, boards = puzzle("rotation"), open(sys.argv[3]).read().splitlines()
answers, seconds = timed(lambda: list(rotation.solve_many(boards)))
print(json.dumps({"seconds": seconds, "moves": [it.solution for it in answers[-100:]]}))
"""
ESTIMATE = """
tiles = puzzle("15-puzzle")
tiles.generate(sys.argv[4])
boards = tiles.cells(sys.argv[3])
values, seconds = timed(lambda: tiles.estimate(boards, sys.argv[4]))
print(json.dumps({"rate": len(boards) / seconds, "h": values[:100].tolist()}))
"""
INTERRUPT = """
tiles, cube, waits = puzzle("24-puzzle"), puzzle("cube"), []
(board,) = tiles.scramble(seed=1)
def interrupt():
    waits.append(-time.perf_counter())
    os.kill(os.getpid(), signal.SIGINT)
for work in [
    lambda: tiles.solve(board, "manhattan"),
    lambda: tiles.solve(board, "manhattan", "astar"),
    lambda: tiles.solve(board, lambda cells: 0),
    lambda: cube.generate(force=True),
    cube.census,
]:
    threading.Timer(1.5, interrupt).start()
    try:
        work()
    except KeyboardInterrupt:
        waits[-1] += time.perf_counter()
print(json.dumps({"waits": waits}))
"""
IMPORT = "import time; at = time.perf_counter(); import patdb; print(time.perf_counter() - at)"


def interpreter(bench: Bench) -> Argument:
    """Its path is not resolved, since that would lead out of the environment."""
    bench.peer("python")
    return (bench.peers["python"] or bench.binary).absolute()


def solve_many(bench: Bench) -> None:
    """Against the whole run of the command line, which prints text."""
    python, boards = interpreter(bench), bench.scratch / "boards-100000.txt"
    bench.patdb("scramble", "rotation", "--count", 100_000, "--seed", 1, stdout=boards)
    bench.patdb("generate", "rotation")
    for threads in (1, 2):
        ratios = []
        for _ in range(7):
            theirs = bench.patdb("solve", "rotation", boards, threads=threads)
            (ours,) = bench.run(
                python, "-c", PRELUDE + SOLVE_MANY, bench.tables, threads, boards
            ).json()
            agree("the moves", ours["moves"], theirs.stdout.splitlines()[-200::2])
            ratios.append(ours["seconds"] / theirs.wall)
        work = f"solve_many, 100,000 boards, threads={threads}: {ours['seconds']:.3f} s"
        bench.at_most(work, statistics.median(ratios), 4, "times the command line's")


def estimate(bench: Bench) -> None:
    """A million boards in an array. Opening the tables is part of the call."""
    python, boards = interpreter(bench), bench.scratch / "fifteen-1000000.txt"
    bench.patdb("scramble", "15-puzzle", "--count", 1_000_000, "--seed", 1, stdout=boards)
    few = bench.write("fifteen-100.txt", "\n".join(boards.read_text().splitlines()[:100]))
    for spec, target in [("6-6-3", 2.0), ("pdb", 0.3)]:
        # `compare` reads each board by itself, with other code.
        words = ["-H", spec, "--max-nodes", "1", "--per", "instance", "--format", "json"]
        theirs = bench.patdb("compare", "15-puzzle", few, *words, threads=2).json()
        for threads in (1, 2):
            command = [python, "-c", PRELUDE + ESTIMATE, bench.tables, threads, boards, spec]
            runs = [bench.run(*command).json()[0] for _ in range(3)]
            agree("h", runs[0]["h"], [row["h"] for row in theirs])
            rate = statistics.median(run["rate"] for run in runs) / 1e6
            bench.at_least(f"estimate, {spec}, threads={threads}", rate, target, "million a second")


def latency(bench: Bench) -> None:
    """Importing the package, and the slowest of five kinds of work to heed Ctrl-C."""
    python = interpreter(bench)
    imported = median(lambda: bench.run(python, "-c", IMPORT), 9)
    bench.at_most("import patdb", float(imported.stdout) * 1000, 50, "ms")
    (run,) = bench.run(python, "-c", PRELUDE + INTERRUPT, bench.tables, 2).json()
    agree("interruptions", [wait > 0 for wait in run["waits"]], [True] * 5)
    bench.at_most("From Ctrl-C to KeyboardInterrupt", max(run["waits"]) * 1000, 200, "ms")


ROWS = {"solve-many": solve_many, "estimate": estimate, "latency": latency}
