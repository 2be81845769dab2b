"""The cube suite."""

from collections.abc import Callable

from .harness import Bench

PEERS: dict[str, str] = {}
ROWS: dict[str, Callable[[Bench], None]] = {}
