"""Heuristics that are written in Python."""

import threading
import time

import numpy
import pytest
from conftest import manhattan

import patdb

HARD = "8 0 6 5 4 7 2 3 1"


def tripled(cells):
    return 3 * manhattan(cells)


def batched(function, **options):
    """The same function for arrays, and the shapes that it is called with."""
    shapes = []

    def network(array):
        shapes.append(array.shape)
        return numpy.array([[function(row)] for row in array.tolist()], numpy.float32)

    return patdb.Heuristic(network, batched=True, **options), shapes


@pytest.mark.parametrize("method", ["optimal", "astar", "fast"])
def test_an_answer_is_optimal_only_if_the_caller_vouches(eight, method):
    (state,) = eight.scramble(seed=1, depth=14)
    vouched = eight.solve(state, patdb.Heuristic(manhattan, admissible=True), method)
    assert (vouched.length, vouched.optimal, vouched.heuristic) == (14, True, "manhattan")
    for function in [manhattan, tripled, lambda cells: manhattan(cells) - 5.5]:
        answer = eight.solve(state, function, method)
        assert (answer.status, answer.optimal, answer.lower_bound) == ("solved", False, 1)
        assert eight.apply(answer.solution, state).solved


def test_a_heuristic_that_is_not_vouched_for_proves_nothing(eight):
    for value in [1e9, float("inf")]:
        answer = eight.solve(HARD, lambda cells, value=value: value)
        assert (answer.status, answer.lower_bound) == ("limit", 1)
    with pytest.raises(ValueError, match="vouch"):
        eight.solve(HARD, manhattan, all=True)


def test_it_generates_the_nodes_of_the_same_built_in_heuristic(eight):
    def nearly(cells):
        return manhattan(cells) - 0.5

    rows = eight.compare(["manhattan", manhattan, nearly], eight.scramble(6, seed=1, depth=18))
    assert [row.heuristic for row in rows] == ["manhattan", "manhattan (2)", "nearly"]
    assert len({row.generated for row in rows}) == 1
    assert [row.overestimates for row in rows] == [None] * 3


def test_compare_and_check_show_where_it_overestimates(eight):
    state = "1 0 2 3 4 5 6 7 8"
    with pytest.warns(UserWarning, match=f"tripled overestimates: it gives 3 for {state}"):
        rows = eight.compare(["pdb", tripled], [state])
    assert rows[0].overestimates is None and state in rows[1].overestimates
    with pytest.raises(RuntimeError, match="overestimates"):
        eight.compare([patdb.Heuristic(tripled, admissible=True)], [state])
    (row,) = eight.check([state], heuristic=lambda cells: 1.25)
    assert (row.verdict, row.claimed, row.distance) == ("overestimates", 1.25, 1)
    assert state in row.error


def test_check_and_the_beam_give_it_arrays(eight):
    network, shapes = batched(manhattan)
    rows = eight.check(eight.scramble(300, seed=1), heuristic=network)
    assert ({row.verdict for row in rows}, shapes) == ({"admissible"}, [(300, 9)])
    shapes.clear()
    answer = eight.solve(HARD, network, "fast", max_nodes=20_000)
    assert eight.apply(answer.solution, HARD).solved
    assert numpy.mean([rows for rows, _ in shapes]) > 30


def test_the_cubes_beam_takes_one_too():
    cube = patdb.Puzzle("cube")
    network, shapes = batched(lambda cells: sum(it != at // 9 for at, it in enumerate(cells)) / 12)
    answer = cube.solve("R U F", network, "fast", max_depth=3)
    assert (answer.solution, shapes[0][1]) == ("F' U' R'", 54)
    (_, row) = cube.compare([network], ["R U"], method="fast", max_depth=2)
    assert (row.heuristic, row.solved) == ("network", 1)


@pytest.mark.parametrize("error", [KeyError("mine"), KeyboardInterrupt()])
@pytest.mark.parametrize("is_batched", [False, True])
def test_its_exception_comes_back(eight, error, is_batched):
    def failing(_):
        raise error

    heuristic = patdb.Heuristic(failing, batched=is_batched)
    for call in [
        lambda: eight.solve(HARD, heuristic),
        lambda: eight.solve(HARD, heuristic, "fast"),
        lambda: eight.solve(HARD, heuristic, "astar"),
        lambda: eight.compare([heuristic], [HARD] * 20),
        lambda: eight.check([HARD], heuristic),
        lambda: eight.estimate([HARD], heuristic),
    ]:
        with pytest.raises(type(error)) as caught:
            call()
        assert caught.value is error
    assert eight.solve(HARD).length == 31


def test_what_is_no_number_is_refused(eight):
    with pytest.raises(ValueError, match=f"NaN for {HARD}"):
        eight.solve(HARD, lambda cells: float("nan"))
    with pytest.raises(TypeError):
        eight.solve(HARD, lambda cells: None)
    with pytest.raises(ValueError, match="one number for each state"):
        eight.check([HARD], patdb.Heuristic(lambda array: array, batched=True))


def test_it_runs_on_the_callers_thread_and_may_use_the_puzzle():
    puzzle, threads = patdb.Puzzle("8-puzzle", goal="blank-first", threads=1), set()

    def exact(cells):
        threads.add(threading.get_ident())
        return puzzle.estimate(cells)[0]

    assert puzzle.solve(HARD, patdb.Heuristic(exact, admissible=True)).length == 31
    assert threads == {threading.get_ident()}


@pytest.mark.parametrize("method", ["optimal", "astar", "fast"])
def test_a_slow_one_is_held_to_the_time_limit(eight, method):
    calls = []

    def slow(cells):
        calls.append(time.sleep(0.01))
        return 0

    assert eight.solve(HARD, slow, method, timeout=0.1).status == "limit"
    assert len(calls) < 30


def test_states_take_turns_so_that_none_waits_on_its_clock():
    puzzle, seen = patdb.Puzzle("pancake:6", threads=4), []
    list(puzzle.solve_many(["2 1 3 4 6 5"] * 20, lambda cells: seen.append(cells) or 0))
    assert seen == seen[: len(seen) // 20] * 20
