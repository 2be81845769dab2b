"""Each method gives what the command line gives."""

import pickle

import pandas
import pytest
from conftest import ROOT, rows, run, untimed

import patdb

PUZZLES = [
    ("rotation", {}),
    ("8-puzzle", {"goal": "blank-first"}),
    ("tiles:4x3", {"memory": "1M"}),
    ("35-puzzle", {}),
    ("cube", {"memory": "32M", "layout": "net"}),
    ("cube", {"moves": "R,U", "metric": "quarter", "memory": "1M"}),
    ("cube", {"step": "cross", "neutral": True}),
    ("cube", {"goal": "R2 U2", "auf": True, "memory": "32M"}),
    ("2x2x2", {}),
    ("skewb", {}),
    ("pyraminx", {}),
    ("pancake:9", {}),
    ("burnt-pancake:6", {}),
    ("topspin:8", {}),
    ("hanoi:6", {}),
    (str(ROOT / "data/puzzles/2x2x2.tws"), {"memory": "1M"}),
]


def flags(options):
    named = {f"--{name.replace('_', '-')}": value for name, value in options.items()}
    return [it for name, value in named.items() for it in (name, value) if it is not True]


@pytest.mark.parametrize(("name", "options"), PUZZLES)
def test_every_puzzle_is_scrambled_solved_and_played(name, options):
    puzzle, given = patdb.Puzzle(name, **options), [name, *flags(options)]
    depth = None if options.get("neutral") else 4
    states = puzzle.scramble(count=5, seed=3, depth=depth)
    drawn = rows("scramble", *given, "--count", 5, "--seed", 3, *(["--depth", 4] if depth else []))
    assert states == [row["state"] for row in drawn]
    answers = list(puzzle.solve_many(states))
    printed = rows("solve", *given, stdin="\n".join(states))
    assert [list(it) for it in answers] == [list(it) for it in printed]
    assert [it.length for it in answers] == [it["length"] for it in printed]
    assert all(puzzle.apply(it.solution, at).solved for it, at in zip(answers, states, strict=True))
    assert {row.verdict for row in puzzle.check(states, solutions=answers)} == {"shortest"}

    cells = puzzle.cells(states)
    assert [tuple(row) for row in cells] == [state.cells for state in states]
    assert [it.length for it in puzzle.solve_many(cells)] == [it.length for it in answers]
    assert "<svg" in states[0]._repr_html_() or "<pre>" in states[0]._repr_html_()


@pytest.mark.parametrize(
    ("name", "state", "options"),
    [
        ("rotation", "321313212323121332211321", {}),
        ("rotation", "321313212323121332211321", {"all": True}),
        ("8-puzzle", "867254301", {"heuristic": "manhattan", "method": "astar", "weight": 1.5}),
        ("8-puzzle", "867254301", {"heuristic": "manhattan", "max_nodes": 10}),
        ("8-puzzle", "867254301", {"heuristic": "manhattan", "max_depth": 10}),
        ("8-puzzle", "413726058", {"heuristic": "manhattan", "solutions": 3}),
        ("8-puzzle", "413726058", {"heuristic": "manhattan", "all": True, "slack": 6}),
        ("8-puzzle", "413726058", {"method": "bfs"}),
        ("8-puzzle", "413726058", {"method": "bidirectional"}),
        ("8-puzzle", "213456780", {}),
        ("cube", "R U F D L B R U F D L B R2 U'", {"method": "fast"}),
        ("cube", "R U F D L B", {"method": "corners-first"}),
    ],
)
def test_an_answer_has_the_json_fields(name, state, options):
    answer = patdb.Puzzle(name).solve(state, **options)
    assert untimed([answer]) == untimed(rows("solve", name, "--state", state, *flags(options)))
    assert all(getattr(answer, field) == value for field, value in answer.items())
    copy = pickle.loads(pickle.dumps(answer))
    assert (copy, type(copy)) == (answer, patdb.Answer)


def test_answers_are_readable_and_make_a_data_frame(eight):
    answers = list(eight.solve_many(["102345678", "021345678"]))
    assert repr(answers[0]) == "Answer(status='solved', length=1, solution='L', optimal=True)"
    frame = pandas.DataFrame(answers)
    assert list(frame.columns[:4]) == ["index", "name", "status", "length"]
    assert list(frame["status"]) == ["solved", "unsolvable"]
    assert list(pandas.DataFrame(eight.generate())["encoding"]) == ["second-bit"]


@pytest.mark.parametrize("per", ["heuristic", "instance", "iteration"])
def test_compare(per):
    specs = ["misplaced", "manhattan"]
    found = patdb.Puzzle("8-puzzle").compare(specs, random=4, depth=12, seed=2, per=per)
    words = f"compare 8-puzzle -H misplaced -H manhattan --random 4 --depth 12 --seed 2 --per {per}"
    assert untimed(found) == untimed(rows(*words.split()))
    copy = pickle.loads(pickle.dumps(found))
    assert (copy, copy.seed) == (found, 2)
    assert "<table>" in copy._repr_html_() and "<img" in copy._repr_html_()
    assert str(found).splitlines()[2].startswith("manhattan")


def test_check_judges_each_kind_of_claim(eight, tmp_path):
    def verdicts(states, **claims):
        return [row.verdict for row in eight.check(states, **claims)]

    states = ["102345678"] * 4
    claimed = verdicts(states, solutions=["L", ["R", "L", "L"], "D", None])
    assert claimed == ["shortest", "longer", "wrong", "unknown"]
    assert verdicts(["012345678"], solutions=[""]) == ["shortest"]
    assert verdicts(eight.cells(states[:2]), lengths=[1, 0]) == ["shortest", "wrong"]
    assert verdicts(states[:2], estimates=[0.5, 1.5]) == ["admissible", "overestimates"]
    assert verdicts(states[:1], heuristic="manhattan") == ["admissible"]
    assert verdicts(pandas.DataFrame({"state": states[:1], "h": [2]})) == ["overestimates"]
    (tmp_path / "answers.txt").write_text("L (1 move)\n")
    assert verdicts(states[:1], answers=tmp_path / "answers.txt") == ["shortest"]
    for count, word in [(3, "fewer"), (5, "more")]:
        with pytest.raises(ValueError, match=f"{word} solutions than states"):
            eight.check(states, solutions=["L"] * count)


def test_the_other_commands():
    cube, pancakes = patdb.Puzzle("cube"), patdb.Puzzle("pancake:7", memory="1K")
    assert cube.census(max_depth=3) == {"counts": [1, 18, 243, 3240], "complete": False}
    assert [cube.apply(["R", "U'"])] == rows("apply", "cube", "R U'")
    assert (cube.name, cube.moves[:3]) == ("cube", ["U", "U2", "U'"])
    assert "corners-first" in cube.methods
    assert cube.heuristics() == rows("heuristics", "cube")
    assert cube.apply(*cube.scramble_moves(seed=1)).state == cube.scramble(seed=1)[0]
    assert len(patdb.Puzzle("8-puzzle").scramble(hardest=True)) == 2
    tuned = pancakes.tune(timeout=0.5, seed=1)
    assert list(tuned) == ["heuristic", "bytes", "predicted"] and tuned.bytes <= 1024
    assert pancakes.solve("3 1 2 4 5 6 7", tuned.heuristic).length == 2


def test_the_command_keeps_its_exit_statuses_and_shares_the_tables(tmp_path):
    assert run("--version").stdout.split() == ["patdb", patdb.__version__]
    assert run("solve", "8-puzzle", "--state", "213456780").returncode == 1
    assert run("solve", "--no-such-flag").returncode == 2
    (table,) = patdb.Puzzle("rotation").generate()
    assert table in rows("tables", "list")
    run("compare", "8-puzzle", "-H", "manhattan", "--seed", 1, "--report", tmp_path / "r.html")
    assert "patdb compare 8-puzzle -H" in (tmp_path / "r.html").read_text(encoding="utf-8")
