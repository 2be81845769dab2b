"""Threads, other processes, Ctrl-C and progress."""

import multiprocessing
import os
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import nbclient
import nbformat
import pytest

import patdb

posix = pytest.mark.skipif(os.name != "posix", reason="it needs signals or a pseudo-terminal")
inherited = None


def solve_with_inherited(state):
    return list(inherited.solve_many([state] * 100))[-1]


@pytest.mark.parametrize("start", multiprocessing.get_all_start_methods())
def test_other_processes_solve_after_this_one_has(eight, start, monkeypatch):
    states = eight.scramble(40, seed=1)
    lengths = [answer.length for answer in eight.solve_many(states)]
    monkeypatch.setitem(globals(), "inherited", eight)
    with multiprocessing.get_context(start).Pool(2) as pool:
        for task in [eight.solve, solve_with_inherited] if start == "fork" else [eight.solve]:
            assert [answer.length for answer in pool.map_async(task, states).get(60)] == lengths


def test_threads_share_a_puzzle_and_run_while_it_works(eight):
    states = eight.scramble(200, seed=1)
    with ThreadPoolExecutor(4) as threads:
        assert [it.length for it in threads.map(eight.solve, states)] == list(
            eight.estimate(states)
        )
    puzzle, turns = patdb.Puzzle("48-puzzle"), 0
    search = threading.Thread(
        target=puzzle.solve, args=puzzle.scramble(seed=1), kwargs={"timeout": 1}
    )
    search.start()
    while search.is_alive():
        search.join(0.001)
        turns += 1
    assert turns > 50


@posix
@pytest.mark.parametrize(
    "work",
    [
        "Puzzle('15-puzzle').generate()",
        "(it := Puzzle('24-puzzle')).solve(*it.scramble(seed=1), 'manhattan')",
        "(it := Puzzle('24-puzzle')).solve(*it.scramble(seed=1), lambda cells: 0)",
        "Puzzle('cube').scramble(10**9)",
        "Puzzle('cube').census()",
    ],
)
def test_ctrl_c_ends_the_work_and_leaves_no_file(work, tmp_path):
    program = f"""
import os, signal, threading
from patdb import Puzzle
threading.Timer(0.5, os.kill, [os.getpid(), signal.SIGINT]).start()
try:
    {work}
except KeyboardInterrupt:
    print(Puzzle('8-puzzle').solve('123456708', 'manhattan').solution)
"""
    environment = {**os.environ, "PATDB_TABLES": str(tmp_path)}
    printed = subprocess.check_output([sys.executable, "-c", program], env=environment, timeout=60)
    assert printed == b"R\n"
    assert {path.suffix for path in tmp_path.iterdir()} <= {".patdb", ".seconds"}


@posix
def test_an_interrupted_puzzle_works_on():
    puzzle = patdb.Puzzle("48-puzzle")
    threading.Timer(0.3, os.kill, [os.getpid(), signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        puzzle.solve(*puzzle.scramble(seed=1))
    assert puzzle.solve(puzzle.apply("UL").state).solution == "RD"


LONG = "it = patdb.Puzzle('48-puzzle', quiet={}); it.solve(*it.scramble(seed=1), timeout=1.5);"


@posix
@pytest.mark.parametrize("quiet", [False, True])
def test_a_terminal_shows_progress_and_is_left_clean(quiet):
    ours, theirs = os.openpty()
    subprocess.run(
        [sys.executable, "-c", "import patdb;" + LONG.format(quiet)], stderr=theirs, check=True
    )
    os.write(theirs, b".")
    shown = ""
    while not shown.endswith("."):
        shown += os.read(ours, 1 << 16).decode()
    os.close(ours)
    os.close(theirs)
    assert shown == "." if quiet else "searching" in shown and shown.endswith(" \r.")


@pytest.mark.filterwarnings("ignore")
def test_a_notebook_shows_progress_and_draws():
    cells = [
        "import patdb",
        LONG.format(False),
        "it.apply('U')",
        "it.compare('manhattan', random=2, depth=4, seed=1)",
    ]
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(it) for it in cells])
    messages = []

    class Client(nbclient.NotebookClient):
        def process_message(self, message, *rest):
            messages.append(str(message["content"].get("data")))
            return super().process_message(message, *rest)

    Client(notebook).execute()
    assert any("searching" in message for message in messages)
    state, comparison = (cell.outputs[-1].data["text/html"] for cell in notebook.cells[2:])
    assert state.startswith("<svg") and comparison.startswith("<table>")


def test_importing_it_does_not_import_numpy():
    program = (
        "import sys, patdb; patdb.Puzzle('rotation').scramble(); print('numpy' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "False\n"
