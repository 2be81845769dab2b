"""States as Python holds them, and what is no state."""

import io
import itertools

import numpy
import pandas
import pytest
from conftest import run

import patdb

CELLS = [1, 4, 2, 3, 0, 5, 6, 7, 8]
TEXT = "1 4 2 3 0 5 6 7 8"


@pytest.mark.parametrize(
    "state",
    [
        CELLS,
        tuple(CELLS),
        iter(CELLS),
        numpy.array(CELLS, numpy.uint8),
        numpy.array(CELLS, ">i8"),
        numpy.array(CELLS, float),
        numpy.array(CELLS).reshape(3, 3),
        list(numpy.array(CELLS).reshape(3, 3)),
        pandas.Series(CELLS),
        [[1, 4, 2], [3, None, 5], [6, 7, 8]],
        list("1423_5678"),
        "1 4 2\n3 _ 5\n6 7 8",
        b"142305678",
        {"state": TEXT},
    ],
)
def test_one_state_in_many_forms(eight, state):
    assert eight.state(state) == TEXT


def test_many_states_in_many_forms(eight, tmp_path):
    array, file = numpy.array([CELLS] * 3), tmp_path / "boards.csv"
    file.write_text(f"name,board\na,{TEXT}\nb,{TEXT}\nc,{TEXT}\n", encoding="utf-16")
    forms = [
        [TEXT, CELLS, array[0]],
        (TEXT for _ in range(3)),
        array,
        numpy.asfortranarray(array),
        numpy.repeat(array, 2, axis=1)[:, ::2],
        array.astype(numpy.float32),
        array.reshape(3, 3, 3),
        numpy.array([TEXT] * 3),
        pandas.Series([TEXT] * 3),
        pandas.Series([CELLS] * 3),
        pandas.DataFrame(array),
        pandas.DataFrame({"state": [TEXT] * 3, "other": [1, 2, 3]}),
        file,
        str(file),
        io.StringIO(f"{TEXT}\n" * 3),
        f"{TEXT}\n" * 3,
    ]
    for states in forms:
        assert eight.cells(states).tolist() == [CELLS] * 3, states
    assert [answer.name for answer in eight.solve_many(file, column="board")] == ["a", "b", "c"]
    assert eight.estimate(CELLS).tolist() == eight.estimate(array[0]).tolist() == [2]
    assert len(eight.estimate([])) == len(eight.estimate(array[:0])) == 0


def test_answers_come_in_order_and_as_they_are_asked_for(eight):
    states = eight.scramble(20_000, seed=1)
    answers = list(eight.solve_many(states))
    assert [answer.index for answer in answers] == list(range(1, 20_001))
    assert [answer.length for answer in answers] == eight.estimate(states).tolist()
    endless = eight.solve_many(itertools.cycle(states))
    assert [it.solution for it in itertools.islice(endless, 50)] == [
        it.solution for it in answers[:50]
    ]


def test_bad_input_has_the_command_lines_message(eight):
    with pytest.raises(ValueError) as error:
        eight.solve("1 1 2 3 0 5 6 7 8")
    assert (
        f"error: {error.value}" in run("solve", "8-puzzle", "--state", "1 1 2 3 0 5 6 7 8").stderr
    )
    answers = eight.solve_many([TEXT, "what", TEXT])
    assert next(answers).length == 2
    with pytest.raises(ValueError, match="state 2: "):
        next(answers)
    statuses = [it.status for it in eight.solve_many([TEXT, "what", TEXT], strict=False)]
    assert statuses == ["solved", "invalid", "solved"]
    assert eight.estimate([TEXT, "021345678"]).tolist() == [2, -1]


@pytest.mark.parametrize(
    "state",
    [
        [],
        "",
        "\0",
        "\ud800",
        CELLS[:-1],
        [7, *CELLS],
        CELLS * 2,
        [256 + 1, *CELLS[1:]],
        [2**32 + 1, *CELLS[1:]],
        [2**80, *CELLS[1:]],
        [-255, *CELLS[1:]],
        [1.5, *CELLS[1:]],
        [float("inf"), *CELLS[1:]],
        "(" * 100_000,
    ],
    ids=lambda state: ascii(state)[:20],
)
@pytest.mark.parametrize("name", ["8-puzzle", "rotation", "hanoi:9", "pancake:11"])
def test_what_is_no_state_is_refused(name, state):
    puzzle = patdb.Puzzle(name, memory="1M")
    for call in [
        lambda: puzzle.solve(state),
        lambda: puzzle.estimate([state]),
        lambda: puzzle.estimate(numpy.array([state])),
    ]:
        with pytest.raises(ValueError):
            call()


def test_cells_are_held_to_the_puzzle():
    cube, wide = patdb.Puzzle("cube"), patdb.Puzzle("tiles:4x3", memory="1M")
    assert cube.apply("").state.cells == tuple(numpy.repeat(range(6), 9))
    with pytest.raises(ValueError, match="6 is no colour"):
        cube.solve(numpy.repeat(range(1, 7), 9))
    with pytest.raises(ValueError, match="tiles:3x4"):
        wide.estimate(numpy.arange(12).reshape(1, 4, 3))
    for first in [-1, 99, 3]:
        with pytest.raises(ValueError, match="piece"):
            patdb.Puzzle("2x2x2").solve([first, 3, 6, 9, 12, 15, 18, 21])
    assert patdb.Puzzle("8-puzzle", goal=CELLS).solve(TEXT).length == 0


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda it: patdb.Puzzle("no such"), "there is no puzzle"),
        (lambda it: patdb.Puzzle("rotation", step="cross"), "does not apply"),
        (lambda it: patdb.Puzzle("rotation", memory="lots"), "memory: expected a size"),
        (lambda it: patdb.Puzzle("rotation", threads=0), "threads"),
        (lambda it: patdb.Puzzle("cube", metric="third"), "third"),
        (lambda it: it.solve_many([], method="quick"), "there is no method"),
        (lambda it: it.solve(TEXT, "pdb("), "pdb"),
        (lambda it: it.solve(TEXT, timeout=-1), "timeout: expected a number of seconds"),
        (lambda it: it.solve(TEXT, max_depth=-1), "max_depth: "),
        (lambda it: it.scramble(seed=2**70), "seed: "),
        (lambda it: it.scramble(depth=99), "99"),
        (lambda it: it.apply("X"), "no move"),
        (lambda it: it.generate(method="quick"), "there is no method"),
    ],
)
def test_bad_options_are_named(eight, call, message):
    with pytest.raises(ValueError, match=message):
        call(eight)


@pytest.mark.parametrize("state", [5, object(), set(CELLS), [object()] * 9])
def test_other_types_are_refused(eight, state):
    with pytest.raises(TypeError):
        eight.solve(state)


def test_states_are_taken_as_they_were_when_they_were_given(eight):
    rows = eight.cells(eight.scramble(20, seed=1))
    lengths, buffer = eight.estimate(rows).tolist(), numpy.zeros(9, int)

    def walk():
        for buffer[:] in rows:
            yield buffer

    assert eight.estimate(walk()).tolist() == lengths
    answers = eight.solve_many(rows)
    rows[:] = range(9)
    assert [answer.length for answer in answers] == lengths


@pytest.mark.parametrize("shape", [(9,), (3, 3)])
@pytest.mark.parametrize("holder", [list, tuple])
def test_so_are_the_lists_within_them(eight, shape, holder):
    board = numpy.reshape([1, 4, 2, 3, 7, 5, 6, 0, 8], shape).tolist()
    answers = eight.solve_many(holder([board, {"state": board}]))
    innermost = board if len(shape) == 1 else board[0]
    innermost[:2] = [4, 1]
    assert [answer.length for answer in answers] == [3, 3]


def test_no_field_of_a_row_is_ignored(eight):
    with pytest.raises(ValueError, match="goal"):
        eight.solve({"state": TEXT, "goal": "1 2 3 4 5 6 7 8 0"})
    (row,) = eight.check([{"name": "mine", "state": CELLS, "solution": "D"}], "manhattan")
    assert (row.name, row.verdict) == ("mine", "wrong")
    with pytest.raises(ValueError, match="leave out one"):
        eight.check([TEXT], lambda cells: 0, estimates=[9])


def test_a_missing_value_keeps_its_place(eight):
    values = [TEXT, None, tuple(numpy.array(CELLS))]
    for states in [values, pandas.Series(values), pandas.DataFrame({"state": values})]:
        answers = eight.solve_many(states, strict=False)
        assert [answer.status for answer in answers] == ["solved", "invalid", "solved"]
    with pytest.raises((ValueError, OSError), match=r"cannot .*missing\.txt"):
        eight.estimate("missing.txt")
