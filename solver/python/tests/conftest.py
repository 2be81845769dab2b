import json
import os
import shutil
import subprocess
import sysconfig
from pathlib import Path

import pytest

import patdb

ROOT = Path(__file__).resolve().parents[3]
COMMAND = shutil.which("patdb", path=sysconfig.get_path("scripts"))


@pytest.fixture(scope="session", autouse=True)
def table_folder(tmp_path_factory):
    os.environ["PATDB_TABLES"] = str(tmp_path_factory.mktemp("tables"))


@pytest.fixture(scope="session")
def eight(table_folder):
    puzzle = patdb.Puzzle("8-puzzle", goal="blank-first", quiet=True)
    puzzle.generate()
    return puzzle


def run(*words, stdin=""):
    """Runs the command that the package has installed."""
    return subprocess.run([COMMAND, *map(str, words)], input=stdin, capture_output=True, text=True)


def rows(*words, stdin=""):
    lines = run(*words, "--format", "json", stdin=stdin).stdout.splitlines()
    assert lines
    return [json.loads(line) for line in lines]


def untimed(records):
    """The fields in their order, without those that differ from run to run."""
    timed = {"seconds", "build_seconds", "pays_after"}
    return [[(name, name in timed or value) for name, value in it.items()] for it in records]


def manhattan(cells):
    """For the 8-puzzle with the blank first."""
    return sum(abs(at // 3 - it // 3) + abs(at % 3 - it % 3) for at, it in enumerate(cells) if it)
