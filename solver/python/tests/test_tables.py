"""Tables and distances as arrays."""

import gc
import os
import pickle

import numpy
import pytest

import patdb


@pytest.mark.parametrize(
    ("name", "spec", "encoding"),
    [
        ("15-puzzle", "pdb(1-4)", "byte"),
        ("15-puzzle", "zero-aware(pdb(1-3))", "second-bit"),
        ("rotation", "pdb", "nibble"),
        ("cube", "pdb(UF,UR,UFR)", "nibble"),
        ("pancake:8", "pdb(1-5)", "mod-3"),
        ("hanoi:6", "pdb", "byte"),
    ],
)
def test_values_are_the_distances_that_the_table_counts(name, spec, encoding):
    (table,) = patdb.Puzzle(name).generate(spec)
    values = pickle.loads(pickle.dumps(table)).values()
    assert (table.encoding, values.shape, values.dtype) == (encoding, (table.entries,), numpy.uint8)
    assert numpy.bincount(values[values != 255]).tolist() == table.counts
    with pytest.raises(ValueError):
        values.setflags(write=True)


def test_a_view_is_of_the_file_and_outlives_all_else(tmp_path):
    (table,) = patdb.Puzzle("15-puzzle", tables=tmp_path).generate("pdb(1-4)")
    part, path = table.values()[1000:], table.path
    with open(path, "rb") as file:
        expected = file.read()[-len(part) :]
    del table
    gc.collect()
    if os.path.exists("/proc/self/maps"):
        with open("/proc/self/maps") as maps:
            assert path in maps.read()
        os.remove(path)
    assert part.tobytes() == expected


def test_a_table_without_distances_says_so():
    tables = patdb.Puzzle("cube", memory="8M").generate(method="fast")
    with pytest.raises(ValueError, match="keeps no distance"):
        next(table for table in tables if table.encoding == "slopes").values()


def test_training_data_has_exact_distances(eight):
    cells, distances = eight.training_data(count=200, seed=1)
    assert cells.tolist() == [list(state.cells) for state in eight.scramble(200, seed=1)]
    assert distances.tolist() == [it.length for it in eight.solve_many(cells, "manhattan")]
    cells, distances = eight.training_data(5, seed=1, depth=7)
    assert distances.tolist() == eight.estimate(cells).tolist() == [7] * 5
