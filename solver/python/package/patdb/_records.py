"""What a puzzle's methods return."""

from __future__ import annotations

import json
from typing import TYPE_CHECKING, Any

from patdb import _input

if TYPE_CHECKING:
    import numpy
    from numpy.typing import NDArray

    from patdb._puzzle import Puzzle


class Record(dict[str, Any]):
    """One of the command line's JSON rows: a dictionary whose fields are attributes too."""

    __slots__ = ()

    def __getattr__(self, name: str) -> Any:
        try:
            return self[name]
        except KeyError:
            raise AttributeError(f"{type(self).__name__} has no field {name!r}") from None

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self]

    def __repr__(self) -> str:
        fields = (f"{name}={value!r}" for name, value in self._shown().items() if value is not None)
        return f"{type(self).__name__}({', '.join(fields)})"

    def _shown(self) -> dict[str, Any]:
        return self


class Answer(Record):
    """The answer to one instance.

    `status` is "solved", "unsolvable", "limit" or "invalid". `solution` and `length` are None
    unless it is solved, and `optimal` says whether they are proved shortest. `best` and
    `upper_bound` give the shortest solution known, even at a limit. The Rotation Game's answers
    also have `digit`, lists have `solutions`, and the corners-first method has `stages`.
    """

    __slots__ = ()

    index: int
    name: str | None
    status: str
    length: int | None
    solution: str | None
    optimal: bool | None
    heuristic: str | None
    generated: int | None
    expanded: int | None
    seconds: float | None
    lower_bound: int | None
    error: str | None
    best: str | None
    upper_bound: int | None

    def _shown(self) -> dict[str, Any]:
        names = ["name", "status", "length", "solution", "digit", "optimal", "error"]
        names += [] if self.get("optimal") else ["lower_bound"]
        names += ["upper_bound", "best"] if self.get("solution") is None else []
        return {name: self.get(name) for name in names}


class Census(Record):
    """`counts` has the number of states at each distance. If `complete`, none lies deeper."""

    __slots__ = ()

    counts: list[int]
    complete: bool


class State(str):
    """A state's text, which knows its puzzle and draws itself in a notebook."""

    _puzzle: Puzzle

    @classmethod
    def _of(cls, puzzle: Puzzle, text: str) -> State:
        state = cls(text)
        state._puzzle = puzzle
        return state

    @property
    def cells(self) -> tuple[int, ...]:
        """The state as a heuristic gets it."""
        with self._puzzle._engines.borrow() as (engine, _):
            return tuple(memoryview(engine.cells(_input.one(self))[0]).cast("q"))

    def draw(self) -> str:
        """A picture, as lines of text."""
        return self._pictures()[0]

    def _pictures(self) -> tuple[str, list[dict[str, Any]]]:
        with self._puzzle._engines.borrow() as (engine, _):
            _, text, squares = json.loads(engine.apply(_input.one(self), ""))
        return text, squares

    def _repr_html_(self) -> str:
        from patdb import _drawing

        return _drawing.state(*self._pictures())


class Position(Record):
    """The `state` after some moves, whether it is `solved`, and their `length`."""

    __slots__ = ()

    state: State
    solved: bool
    length: int

    def _repr_html_(self) -> str:
        return self.state._repr_html_()


class Table(Record):
    """A table in its file. `counts` has the entries at each distance, unless it is lossy."""

    path: str
    puzzle: str
    pattern: str
    entries: int
    bytes: int
    counts: list[int] | None
    scheme: str
    encoding: str
    build_seconds: float | None
    used_entries: int | None
    _puzzle: Puzzle

    def values(self) -> NDArray[numpy.uint8]:  # type: ignore[override]
        """The distance in each entry, or 255 where there is none, as a read-only array.

        For the encoding "byte" it is a view of the mapped file, which stays mapped while the array
        lives. Other encodings are unpacked in memory. The scheme says which state has which index.

        Raises:
            ValueError: The table keeps only bounds or directions, as the cube's largest do.
        """
        import numpy

        with self._puzzle._engines.borrow() as (engine, _):
            return numpy.asarray(engine.entries(self.path))

    def _shown(self) -> dict[str, Any]:
        return {name: self[name] for name in ["pattern", "entries", "encoding", "path"]}


class Comparison(list[Record]):
    """A comparison's rows. It prints as a table, and in a notebook also draws its plots.

    Attributes:
        seed: Repeats the comparison.
        plots: The text of each SVG plot, by a name for its file.
    """

    seed: int
    plots: dict[str, str]
    _tables: list[list[list[str]]]

    def __str__(self) -> str:
        lines = []
        for table in self._tables:
            first, *widths = (max(map(len, column)) for column in zip(*table, strict=True))
            for name, *figures in table:
                lines.append("  ".join([name.ljust(first), *map(str.rjust, figures, widths)]))
            lines.append("")
        return "\n".join(lines[:-1])

    def _repr_html_(self) -> str:
        from patdb import _drawing

        return _drawing.comparison(self._tables, self.plots)
