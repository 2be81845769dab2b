"""The native engines of one puzzle. Each serves one call at a time, so there may be several."""

from __future__ import annotations

import atexit
import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from patdb._console import Console
from patdb._core import Engine

# How many milliseconds cancelled work gets to stop: before the exception goes on, and at exit.
PATIENCE = 100
PATIENCE_AT_EXIT = 5_000


def as_json(**options: object) -> str:
    """Options as the engine takes them."""

    def plain(value: Any) -> object:
        if hasattr(value, "total_seconds"):
            return value.total_seconds()
        if hasattr(value, "tolist"):
            return value.tolist()
        raise TypeError(f"an option cannot be a {type(value).__name__}")

    return json.dumps(options, default=plain, allow_nan=False)


class Setup(NamedTuple):
    """All that it takes to open the puzzle again, in any process."""

    name: str
    settings: str
    tables: str | None
    threads: int | None
    quiet: bool


class Engines:
    """Lends out engines. An idle one keeps its tables open for the next call."""

    def __init__(self, setup: Setup) -> None:
        self.setup = setup
        self._idle: list[tuple[Engine, Console]] = []

    @contextmanager
    def borrow(self, is_first: bool = False) -> Iterator[tuple[Engine, Console]]:
        """An engine for one call. Only the first one passes on the notes about the puzzle."""
        engine, console = self._take(is_first)
        console.begin()
        try:
            yield engine, console
        finally:
            if engine.settle(PATIENCE):
                self._idle.append((engine, console))
            else:
                # It is left to remove its unfinished files in the background.
                atexit.register(engine.settle, PATIENCE_AT_EXIT)
            console.end()

    def _take(self, is_first: bool) -> tuple[Engine, Console]:
        try:
            # Another thread may take the last one at any moment.
            while (idle := self._idle.pop())[0].is_inherited():
                pass
        except IndexError:
            name, settings, tables, threads, quiet = self.setup
            console = Console(quiet or not is_first)
            idle = Engine(name, settings, tables, threads, console), console
            console.quiet = quiet
        return idle


def absolute(path: str | os.PathLike[str] | None) -> str | None:
    """A path that stays right if the working folder changes."""
    return None if path is None else os.path.abspath(os.path.expanduser(path))
