"""Heuristics that are written in Python."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any, TypeAlias

Cells: TypeAlias = tuple[int, ...]
Own: TypeAlias = tuple[str, bool, bool, Callable[[list[Cells]], list[float]]]


class Heuristic:
    """A function that estimates a state's distance, with what is known about it.

    A bare callable can be given wherever one of these can, and is neither admissible nor batched.

    Args:
        function: Takes a state as a tuple of cells, and returns a number.
        admissible: Vouches that it never overestimates. Only then is an answer called optimal.
        batched: It takes a NumPy array with a row for each state, and returns a number for each.
        name: What rows and messages call it. The default is the function's own name.
    """

    def __init__(
        self,
        function: Callable[[Any], Any],
        *,
        admissible: bool = False,
        batched: bool = False,
        name: str | None = None,
    ) -> None:
        if not callable(function):
            raise TypeError(f"a heuristic is a spec or a callable, not {type(function).__name__}")
        self.function = function
        self.admissible = bool(admissible)
        self.batched = bool(batched)
        self.name = name or str(getattr(function, "__name__", type(function).__name__))

    def __call__(self, state: Any) -> Any:
        """Calls the function."""
        return self.function(state)

    def __repr__(self) -> str:
        return f"Heuristic({self.name}, admissible={self.admissible}, batched={self.batched})"

    def _call(self, state: Any) -> Any:
        if (value := self.function(state)) is None:
            raise TypeError(f"{self.name} must return a number, and returns None")
        return value

    def _values(self, states: list[Cells]) -> list[float]:
        if not self.batched:
            return [self._call(state) for state in states]
        import numpy

        values = self._call(numpy.array(states, dtype=numpy.int64))
        # A tensor gives its numbers this way, on any device and with or without a gradient.
        values = values.tolist() if hasattr(values, "tolist") else values
        return list(numpy.asarray(values, dtype=float).ravel().tolist())


AnyHeuristic: TypeAlias = str | Callable[[Any], Any]


def resolve(heuristics: Iterable[AnyHeuristic]) -> tuple[list[str], list[Own]]:
    """The spec or name of each, and those that are callables as the engine takes them."""
    given = list(heuristics)
    taken = {each for each in given if isinstance(each, str)}
    names: list[str] = []
    own: list[Own] = []
    for each in given:
        if isinstance(each, str):
            names.append(each)
            continue
        heuristic = each if isinstance(each, Heuristic) else Heuristic(each)
        name, count = heuristic.name, 1
        while name in taken:
            count += 1
            name = f"{heuristic.name} ({count})"
        taken.add(name)
        names.append(name)
        own.append((name, heuristic.admissible, heuristic.batched, heuristic._values))
    return names, own


def resolve_one(heuristic: AnyHeuristic | None) -> tuple[str | None, list[Own]]:
    """The same for one heuristic, or for the default."""
    names, own = resolve([] if heuristic is None else [heuristic])
    return next(iter(names), None), own
