"""States and claims, from the many ways that Python holds them to the few that the engine reads."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from copy import copy
from itertools import islice
from numbers import Real
from typing import Any, NamedTuple, Protocol, TypeAlias


class Array(Protocol):
    """NumPy's, or any that it can convert."""

    def __array__(self) -> Any: ...


AnyState: TypeAlias = str | Sequence[Any] | Mapping[str, Any] | Array
AnyStates: TypeAlias = Iterable[AnyState] | os.PathLike[str] | AnyState
Claim: TypeAlias = tuple[str | None, str | None, str | None]

# The most states that are handed over at once: enough for the threads to share, and few enough to
# stay in cache.
CHUNK = 16384
CELL_LIMIT = 2**31
EXTENSIONS = {".csv", ".json", ".jsonl", ".md", ".scr", ".tsv", ".txt"}


class Chunk(NamedTuple):
    """Some states: a list, or the memory of an int32 array whose rows have this width."""

    states: list[Any] | bytes
    width: int = 0
    claims: list[Claim] | None = None


class Source(NamedTuple):
    """One state's text, a file, a file's text, or chunks."""

    state: str | None = None
    path: str | None = None
    text: str | None = None
    chunks: Iterator[Chunk] | None = None
    column: str | None = None


def plain(state: Any) -> str | list[int]:
    """Any state as its cells, or else as text. Rows and other structure become JSON."""
    if isinstance(state, Mapping) and state.keys() in ({"state"}, {"state", "solved", "length"}):
        return plain(state["state"])
    if state is None or (isinstance(state, float) and state != state):
        return ""
    state = state.tolist() if hasattr(state, "tolist") else state
    if isinstance(state, str):
        return state
    if isinstance(state, bytes | bytearray):
        return state.decode()
    if isinstance(state, Iterable) and not isinstance(state, Mapping | set | frozenset):
        state = list(state)
        if all(map(is_cell, state)):
            return [int(cell) for cell in state]
    elif not isinstance(state, Mapping):
        raise TypeError(f"a state is a string or a sequence of cells, not {type(state).__name__}")
    return json.dumps(state, default=plain_part)


def is_cell(value: Any) -> bool:
    """Whether it is a whole number that the engine can take as one."""
    is_number: bool = isinstance(value, Real)
    return is_number and abs(value) < CELL_LIMIT and value % 1 == 0


def plain_part(part: Any) -> object:
    """NumPy's arrays and numbers within a state, for JSON."""
    if not hasattr(part, "tolist"):
        raise TypeError(f"a cell is a number or a string, not {type(part).__name__}")
    return part.tolist()


def encodable(text: str | bytes) -> str:
    """Raises a `ValueError` for what is not UTF-8, or cannot be."""
    return (text.encode() if isinstance(text, str) else text).decode()


def one(state: AnyState) -> Source:
    """The source of just this state."""
    written = plain(state)
    if isinstance(written, str):
        return Source(state=encodable(written))
    return Source(chunks=iter([Chunk([written])]))


def many(states: Any, column: str | None = None) -> Source:
    """The source of a file, a file's text, a table, an array, or any other iterable of states."""
    if isinstance(states, os.PathLike) or (isinstance(states, str) and is_path(states)):
        return Source(path=os.path.abspath(states), column=column)
    # A table whose columns have no names is only an array.
    if any(isinstance(name, str) for name in getattr(states, "columns", ())):
        return Source(text=table_text(states), column=column)
    if hasattr(states, "read"):
        states = states.read()
    if isinstance(states, str | bytes):
        return Source(text=encodable(states), column=column)
    if isinstance(states, Mapping):
        raise TypeError("states cannot be a mapping: give its values, or a list that holds it")
    if isinstance(states, list | tuple | range) and states and is_cell(states[0]):
        states = [states]
    if hasattr(states, "__array__"):
        chunks = array_chunks(states)
    else:
        chunks = list_chunks(states) if isinstance(states, list) else lazy_chunks(states)
    return Source(chunks=chunks, column=column)


def snapshot(states: Any) -> Any:
    """Copies lists and arrays, and those within them, since the caller may go on to change them."""
    if isinstance(states, list | tuple) and states and not isinstance(states[0], int):
        return [it if isinstance(it, str) else snapshot(it) for it in states]
    if isinstance(states, dict):
        return {name: snapshot(value) for name, value in states.items()}
    return copy(states) if isinstance(states, list) or hasattr(states, "__array__") else states


def is_path(text: str) -> bool:
    """Whether a string names a file, or by its extension is meant to."""
    return os.path.isfile(text) or os.path.splitext(text)[1].lower() in EXTENSIONS


def table_text(table: Any) -> str:
    """A pandas table as CSV, with a line for every row."""

    def cell(value: Any) -> Any:
        is_nested = isinstance(value, Iterable) and not isinstance(value, str)
        return json.dumps(value, default=plain_part) if is_nested else value

    table = table.apply(lambda column: column.map(cell) if column.dtype == object else column)
    # In a single column, a missing value would be a blank line.
    return str(table.to_csv(index=len(table.columns) == 1, index_label="name"))


def list_chunks(states: list[Any]) -> Iterator[Chunk]:
    """States that are all there already."""
    return (Chunk(states[at : at + CHUNK]) for at in range(0, len(states), CHUNK))


def lazy_chunks(states: Iterable[Any]) -> Iterator[Chunk]:
    """An iterator may be slow or endless, so its chunks start small. It may also reuse one list or
    array for every state, so each is copied at once."""
    rest, size = (it if isinstance(it, str | tuple) else plain(it) for it in states), 1
    while chunk := list(islice(rest, size)):
        yield Chunk(chunk)
        size = min(2 * size, CHUNK)


def array_chunks(states: Any) -> Iterator[Chunk]:
    """Rows of whole numbers go over as memory. Anything else is read a state at a time."""
    import numpy

    array = numpy.asarray(states)
    if array.dtype.kind not in "iuf" or array.size == 0:
        yield from list_chunks(numpy.atleast_1d(array).tolist())
        return
    array = numpy.atleast_2d(array)
    # Boards that come in rows must have the puzzle's shape, which the first one shows.
    first = int(array.ndim > 2)
    yield from list_chunks(array[:first].tolist())
    for start in range(first, len(array), CHUNK):
        rows = array[start : start + CHUNK]
        with numpy.errstate(invalid="ignore"):
            cells = rows.astype(numpy.int32)
        if numpy.array_equal(cells, rows):
            yield Chunk(cells.tobytes(), cells[0].size)
        else:
            yield Chunk(rows.tolist())


def with_claims(source: Source, **columns: Iterable[Any] | None) -> Source:
    """Adds a solution, a length and an estimate to each state. Any of the three may be missing."""
    if all(column is None for column in columns.values()):
        return source
    if source.chunks is None:
        raise ValueError("claims go with a list of states: in a table, give each a column")
    for name, column in columns.items():
        if isinstance(column, str):
            raise TypeError(f"{name} must be a list, with one for each state")
    given = {name: iter(column) for name, column in columns.items() if column is not None}

    def claimed(chunks: Iterator[Chunk]) -> Iterator[Chunk]:
        for states, width, _ in chunks:
            count = len(states) // (4 * width) if width else len(states)
            parts = {name: list(islice(rest, count)) for name, rest in given.items()}
            for name in (name for name, part in parts.items() if len(part) < count):
                raise ValueError(f"there are fewer {name} than states")
            cells = [map(claim, parts[it]) if it in parts else [None] * count for it in columns]
            yield Chunk(states, width, list(zip(*cells, strict=True)))
        for name in (name for name, rest in given.items() if list(islice(rest, 1))):
            raise ValueError(f"there are more {name} than states")

    return source._replace(chunks=claimed(source.chunks))


def claim(value: Any) -> str:
    """A claim as a table's cell would have it. An answer claims its solution, or its status."""
    if isinstance(value, Mapping):
        value = value["status"] if value["solution"] is None else value["solution"]
    value = value.tolist() if hasattr(value, "tolist") else value
    return (moves_text(value) if isinstance(value, list | tuple) else str(value)) or "[]"


def moves_text(moves: str | Iterable[object]) -> str:
    """Moves as one string. An answer stands for its solution."""
    if isinstance(moves, Mapping):
        if moves["solution"] is None:
            raise ValueError(f"this answer has no solution: {moves['error']}")
        return str(moves["solution"])
    return moves if isinstance(moves, str) else " ".join(map(str, moves))
