"""Pattern databases: solve puzzles optimally, and compare heuristics, your own among them.

>>> import patdb
>>> patdb.Puzzle("8-puzzle").solve("4 1 3 / 7 2 6 / _ 5 8").solution
'UURDDR'
"""

from patdb._core import VERSION as _VERSION
from patdb._heuristic import Heuristic
from patdb._puzzle import Puzzle
from patdb._records import Answer, Census, Comparison, Position, Record, State, Table

__version__: str = _VERSION
__all__ = [
    "Answer",
    "Census",
    "Comparison",
    "Heuristic",
    "Position",
    "Puzzle",
    "Record",
    "State",
    "Table",
]
