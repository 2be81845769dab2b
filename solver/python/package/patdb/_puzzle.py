"""A puzzle, with a method for each of the command line's commands."""

from __future__ import annotations

import json
import os
import sys
import warnings
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import chain
from typing import TYPE_CHECKING, Any, Literal

from patdb import _input
from patdb._engines import Engines, Setup, absolute, as_json
from patdb._heuristic import AnyHeuristic, resolve, resolve_one
from patdb._records import Answer, Census, Comparison, Position, Record, State, Table

if TYPE_CHECKING:
    import numpy
    from numpy.typing import NDArray

    from patdb._console import Console
    from patdb._core import Engine
    from patdb._input import AnyState, AnyStates


class Puzzle:
    """A puzzle and its tables. Options are the command line's, under the same names.

    A *state* is a string in any form that the command line reads, or a sequence or array of cells.
    *States* are an iterable or an array of those, a file's path or text, or a pandas table.
    Bad input raises `ValueError`; an unsolvable state is an answer.

    Threads can share a puzzle, and it can be pickled. Its tables stay open for as long as it lives.

    Args:
        name: "rotation", "cube", "15-puzzle", "tiles:4x3", "pancake:12", a .tws file, and so on.
        goal: For tiles, "blank-last", "blank-first" or a board; for twisty puzzles, a state.
        layout: The order of a cube's facelets: "urfdlb", "ulfrbd" or "net".
        sequences: A knowledge base for the corners-first method.
        moves: The only moves to use, such as "R,U".
        metric: "half", "quarter" or "slice".
        only: The only pieces to solve.
        step: A step of the cube to solve, such as "cross".
        neutral: Take the best of all the ways to hold the cube.
        auf: A last turn of U costs nothing.
        memory: The most for tables and stored states: "512M", "2G", or a number of bytes.
        tables: The table folder. The default is the command line's.
        threads: How many threads to use. The default is all that the process may.
        quiet: Show no notes and no progress.
    """

    def __init__(
        self,
        name: str | os.PathLike[str],
        *,
        goal: AnyState | None = None,
        layout: str | None = None,
        sequences: str | os.PathLike[str] | None = None,
        moves: str | Iterable[str] | None = None,
        metric: str | None = None,
        only: str | None = None,
        step: str | None = None,
        neutral: bool = False,
        auf: bool = False,
        memory: str | int | None = None,
        tables: str | os.PathLike[str] | None = None,
        threads: int | None = None,
        quiet: bool = False,
    ) -> None:
        name = os.fspath(name)
        if not (goal is None or isinstance(goal, str)):
            goal = Puzzle(name, layout=layout, tables=tables, threads=1, quiet=True).state(goal)
        settings = as_json(
            goal=goal,
            layout=layout,
            sequences=absolute(sequences),
            moves=moves if moves is None or isinstance(moves, str) else ",".join(moves),
            metric=metric,
            only=only,
            step=step,
            neutral=neutral,
            auf=auf,
            memory=memory if memory is None or isinstance(memory, str) else f"{memory}B",
        )
        is_file = "." in name and os.path.isfile(name)
        name = os.path.abspath(name) if is_file else name
        self._engines = Engines(Setup(name, settings, absolute(tables), threads, quiet))
        with self._engines.borrow(is_first=True):
            pass

    def __repr__(self) -> str:
        name, settings, *_ = self._engines.setup
        given = (f", {key}={value!r}" for key, value in json.loads(settings).items() if value)
        return f"Puzzle({name!r}{''.join(given)})"

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickle, (self._engines.setup,)

    @property
    def name(self) -> str:
        """The name that its tables have for it."""
        return str(self._facts()["name"])

    @property
    def moves(self) -> list[str]:
        """The moves that a search makes."""
        return list(self._facts()["moves"])

    @property
    def methods(self) -> list[str]:
        """The methods that `solve` has for it."""
        return list(self._facts()["methods"])

    def _facts(self) -> Any:
        with self._engines.borrow() as (engine, _):
            return json.loads(engine.facts())

    def heuristics(self) -> list[Record]:
        """A ladder of specs to start from, weakest first, with the size of their tables."""
        with self._engines.borrow() as (engine, _):
            return list(map(Record, json.loads(engine.heuristics())))

    def generate(
        self, heuristic: str | None = None, *, method: str = "optimal", force: bool = False
    ) -> list[Table]:
        """Builds a spec's tables, by default those of "pdb", unless they are there already.

        Args:
            method: The method to build for. For "fast" the cube has tables of its own.
            force: Build them again even if they are there.
        """
        with self._engines.borrow() as (engine, _):
            tables = list(map(Table, json.loads(engine.generate(heuristic, method, force))))
        for table in tables:
            table._puzzle = self
        return tables

    def solve(
        self,
        state: AnyState,
        heuristic: AnyHeuristic | None = None,
        method: str = "optimal",
        timeout: float | None = None,
        *,
        max_depth: int | None = None,
        max_nodes: int | None = None,
        weight: float | None = None,
        all: bool = False,
        slack: int | None = None,
        solutions: int | None = None,
    ) -> Answer:
        """Finds a shortest solution, or by some methods a short one, building tables on the way.

        Args:
            heuristic: A spec such as "manhattan" or "pdb(1-5)", or a callable.
            method: "optimal", "fast", "astar", "bfs", "bidirectional" or "corners-first".
            timeout: The most seconds to search. Building tables does not count.
            max_depth: The longest solution to look for.
            max_nodes: The most nodes to generate.
            weight: Search faster, for a solution at most so many times as long as the shortest.
            all: List every shortest solution, as the answer's `solutions`.
            slack: With `all`, also list those that are up to so many moves longer.
            solutions: List so many of the shortest solutions.
        """
        options = {"method": method, "weight": weight, "all": all, "slack": slack}
        options |= {"solutions": solutions, "limits": _limits(timeout, max_depth, max_nodes)}
        (answer,) = self._answers(_input.one(state), heuristic, options, strict=True)
        return answer

    def solve_many(
        self,
        states: AnyStates,
        heuristic: AnyHeuristic | None = None,
        method: str = "optimal",
        timeout: float | None = None,
        *,
        max_depth: int | None = None,
        max_nodes: int | None = None,
        weight: float | None = None,
        all: bool = False,
        slack: int | None = None,
        solutions: int | None = None,
        column: str | None = None,
        strict: bool = True,
    ) -> Iterator[Answer]:
        """Solves states on all threads, and gives the answers in order as they are asked for.

        The options are those of `solve`, and the limits hold for each state.

        Args:
            column: The column or JSON field of a file that holds the state.
            strict: If False, a state that cannot be read gets an answer with the status "invalid".
        """
        options = {"method": method, "weight": weight, "all": all, "slack": slack}
        options |= {"solutions": solutions, "limits": _limits(timeout, max_depth, max_nodes)}
        source = _input.many(_input.snapshot(states), column)
        return self._answers(source, heuristic, options, strict)

    def _answers(
        self,
        source: _input.Source,
        heuristic: AnyHeuristic | None,
        options: dict[str, Any],
        strict: bool,
    ) -> Iterator[Answer]:
        spec, own = resolve_one(heuristic)

        def pages() -> Iterator[list[Answer]]:
            with self._engines.borrow() as (engine, console):
                blank = engine.solve(source, own, as_json(heuristic=spec, **options))
                yield []
                # The engine's names for the fields are interned, and so match these at a glance.
                answer = Answer.fromkeys(map(sys.intern, json.loads(blank)))
                yield from _pages(engine, console, answer, "status" if strict else None)

        started = pages()
        # Options that are wrong are refused now, and not when the first answer is asked for.
        next(started)
        return chain.from_iterable(started)

    def estimate(
        self, states: AnyStates, heuristic: AnyHeuristic | None = None, *, column: str | None = None
    ) -> NDArray[numpy.int64]:
        """A heuristic's value for each state, or -1 for one that is known to be unsolvable."""
        import numpy

        spec, own = resolve_one(heuristic)
        with self._engines.borrow() as (engine, _):
            values = engine.estimate(_input.many(states, column), own, spec)
        return numpy.frombuffer(values, numpy.int64)

    def cells(self, states: AnyStates, *, column: str | None = None) -> NDArray[numpy.int64]:
        """The states as an array with a row for each, as a batched heuristic gets them."""
        import numpy

        with self._engines.borrow() as (engine, _):
            cells, width = engine.cells(_input.many(states, column))
        array = numpy.frombuffer(cells, numpy.int64)
        return array.reshape(len(array) // max(width, 1), width)

    def training_data(
        self,
        count: int,
        seed: int | None = None,
        *,
        depth: int | None = None,
        heuristic: str | None = None,
    ) -> tuple[NDArray[numpy.int64], NDArray[numpy.int64]]:
        """The cells of the states that `scramble` draws, and their exact distances.

        Args:
            depth: Draw states at just this distance, where random ones take too long to solve.
            heuristic: The spec to solve them with.
        """
        import numpy

        if not (heuristic is None or isinstance(heuristic, str)):
            raise TypeError("exact distances need one of patdb's own heuristics: give a spec")
        states = self.scramble(count, seed, depth=depth)
        lengths = [answer["length"] for answer in self.solve_many(states, heuristic)]
        return self.cells(states), numpy.array(lengths, numpy.int64)

    def compare(
        self,
        heuristics: AnyHeuristic | Iterable[AnyHeuristic] = (),
        states: AnyStates | None = None,
        *,
        method: str | Iterable[str] = "optimal",
        random: int | None = None,
        depth: int | None = None,
        seed: int | None = None,
        per: Literal["heuristic", "instance", "iteration"] = "heuristic",
        timeout: float | None = None,
        max_depth: int | None = None,
        max_nodes: int | None = None,
        weight: float | None = None,
        pathmax: bool = False,
        column: str | None = None,
    ) -> Comparison:
        """Runs heuristics and methods on the same states, and compares their work.

        With no heuristics or no states, it takes the puzzle's own ladder of them. A callable that
        is found to overestimate gets a warning, and the same text in its row's `overestimates`; if
        it was vouched for, that is a `RuntimeError`.

        Args:
            heuristics: Specs and callables. Ratios are to the first.
            method: One or several. Each runs with each heuristic that it can use.
            random: Draw so many states, as `scramble` does.
            depth: Draw them at just this distance from the goal.
            per: What there is a row for.
            pathmax: Pass bounds between parents and children, for inconsistent heuristics.
        """
        if per not in ("heuristic", "instance", "iteration"):
            raise ValueError('per must be "heuristic", "instance" or "iteration"')
        names, own = resolve(
            [heuristics] if isinstance(heuristics, str) or callable(heuristics) else heuristics
        )
        options = as_json(
            heuristics=names,
            methods=[method] if isinstance(method, str) else list(method),
            random=random,
            depth=depth,
            seed=seed,
            limits=_limits(timeout, max_depth, max_nodes),
            weight=weight,
            pathmax=pathmax,
            predict=per == "heuristic",
        )
        source = None if states is None else _input.many(states, column)
        with self._engines.borrow() as (engine, _):
            found = json.loads(engine.compare(source, own, options, per))
        for warning in found["warnings"]:
            warnings.warn(warning, stacklevel=2)
        rows = Comparison(map(Record, found["rows"]))
        rows.seed, rows.plots, rows._tables = found["seed"], dict(found["plots"]), found["tables"]
        return rows

    def check(
        self,
        states: AnyStates,
        heuristic: AnyHeuristic | None = None,
        *,
        solutions: Iterable[Any] | None = None,
        lengths: Iterable[Any] | None = None,
        estimates: Iterable[Any] | None = None,
        answers: str | os.PathLike[str] | None = None,
        using: str | None = None,
        timeout: float | None = None,
        max_depth: int | None = None,
        max_nodes: int | None = None,
        column: str | None = None,
        strict: bool = True,
    ) -> list[Record]:
        """Judges a heuristic, solutions, lengths or estimates, with a `verdict` for each state.

        A file or a pandas table may hold the claims itself, as "solution", "length" and "h".

        Args:
            heuristic: A callable or a spec, whose values are judged.
            solutions: For each state, its moves or an `Answer`.
            answers: A file with an answer for each state, as the command `solve` prints them.
            using: The spec with which patdb finds the true distances.
            strict: If False, what cannot be read gets the verdict "invalid".
        """
        spec, own = resolve_one(heuristic)
        source = _input.many(states, column)
        source = _input.with_claims(
            source, solutions=solutions, lengths=lengths, estimates=estimates
        )
        options = as_json(
            judged=spec, heuristic=using, limits=_limits(timeout, max_depth, max_nodes)
        )
        with self._engines.borrow() as (engine, console):
            engine.check(source, own, options, absolute(answers))
            pages = _pages(engine, console, {}, "verdict" if strict else None)
            return [Record(row) for page in pages for row in page]

    def tune(
        self,
        states: AnyStates | None = None,
        *,
        timeout: float | None = None,
        seed: int | None = None,
        column: str | None = None,
    ) -> Record:
        """Searches for the spec that makes the fewest nodes within the puzzle's `memory`.

        Args:
            states: The states to tune on. The default is random ones.
            timeout: About how many seconds to take. The default is a minute.
        """
        source = None if states is None else _input.many(states, column)
        with self._engines.borrow() as (engine, _):
            return Record(json.loads(engine.tune(source, as_json(timeout=timeout, seed=seed))))

    def scramble(
        self,
        count: int | None = None,
        seed: int | None = None,
        *,
        depth: int | None = None,
        hardest: bool = False,
    ) -> list[State]:
        """Draws solvable states, uniformly. A seed gives the same ones as on the command line.

        Args:
            count: How many. The default is one, or all the hardest.
            depth: Only states at just this distance from the goal.
            hardest: Only the states that need the most moves.
        """
        rows = self._scrambles(count=count, seed=seed, depth=depth, hardest=hardest)
        return [State._of(self, row["state"]) for row in rows]

    def scramble_moves(
        self,
        count: int | None = None,
        seed: int | None = None,
        *,
        depth: int | None = None,
        hardest: bool = False,
    ) -> list[str]:
        """As `scramble`, but gives moves that lead from the goal to each state."""
        rows = self._scrambles(count=count, seed=seed, depth=depth, hardest=hardest, as_moves=True)
        return [row["scramble"] for row in rows]

    def _scrambles(self, **options: object) -> Iterator[Any]:
        with self._engines.borrow() as (engine, console):
            engine.scramble(as_json(**options))
            yield from chain.from_iterable(_pages(engine, console, {}, None))

    def census(self, max_depth: int | None = None) -> Census:
        """Counts the states at each distance from the goal. It warns if memory runs out first."""
        with self._engines.borrow() as (engine, _):
            census, shortfall = engine.census(as_json(max_depth=max_depth))
        if shortfall:
            warnings.warn(shortfall, stacklevel=2)
        return Census(json.loads(census))

    def apply(self, moves: str | Iterable[object], state: AnyState | None = None) -> Position:
        """Plays moves from a state, or from the goal where there is only one."""
        source = None if state is None else _input.one(state)
        with self._engines.borrow() as (engine, _):
            position = Position(json.loads(engine.apply(source, _input.moves_text(moves)))[0])
        position["state"] = State._of(self, position["state"])
        return position

    def state(self, state: AnyState) -> State:
        """Reads a state in any form, and gives it in the usual one."""
        return self.apply("", state).state


# A process that is sent the same puzzle with every task opens its tables only once.
_recent_engines = lru_cache(maxsize=4)(Engines)


def _unpickle(setup: Setup) -> Puzzle:
    puzzle = Puzzle.__new__(Puzzle)
    puzzle._engines = _recent_engines(setup)
    return puzzle


def _limits(timeout: float | None, max_depth: int | None, max_nodes: int | None) -> Any:
    timeout = None if timeout == float("inf") else timeout
    # People write 1e6.
    max_nodes = int(max_nodes) if isinstance(max_nodes, float) else max_nodes
    return {"timeout": timeout, "max_depth": max_depth, "max_nodes": max_nodes}


def _pages(
    engine: Engine, console: Console, blank: dict[str, Any], field: str | None
) -> Iterator[list[Any]]:
    """The records of the call that has been started. One whose `field` is "invalid" raises."""
    while (page := engine.next_page(blank)) is not None:
        console.done += len(page)
        console.hide()
        if field and "invalid" in (values := [record[field] for record in page]):
            place = values.index("invalid")
            yield page[:place]
            raise ValueError(page[place]["error"])
        yield page
        console.redraw()
