"""Notes and progress, on a terminal or in a notebook."""

from __future__ import annotations

import os
import sys
import time
from typing import Any

# Work that takes fewer seconds shows no progress.
DELAY = 0.4
BAR = 20


def is_notebook() -> bool:
    """Whether this process is a notebook's kernel."""
    ipython = sys.modules.get("IPython")
    return ipython is not None and hasattr(ipython.get_ipython(), "kernel")


class Console:
    """Shows what one call at a time is doing."""

    def __init__(self, quiet: bool) -> None:
        self.quiet = quiet
        self.begin()

    def begin(self) -> None:
        """A call begins."""
        self.started = time.monotonic()
        # The records that it has given so far.
        self.done = 0
        self._line = ""
        self._columns_drawn = 0
        self._display: Any = None

    def note(self, text: str) -> None:
        """Prints one of the library's notes."""
        if not self.quiet and sys.stderr is not None:
            self.hide()
            print(f"note: {text}", file=sys.stderr)

    def show(self, doing: str | None, fraction: float | None, best: str | None) -> None:
        """Updates the line of progress."""
        elapsed = time.monotonic() - self.started
        if self.quiet or elapsed < DELAY:
            return
        parts = [f"{elapsed:.0f}s", self.done and f"{self.done:,} done"]
        if fraction is not None:
            parts.append(f"[{'=' * int(fraction * BAR):{BAR}}] {fraction:4.0%}")
        self._line = "  ".join(str(part) for part in [*parts, doing, best] if part)
        if is_notebook():
            self._publish(self._line)
        else:
            self.redraw()

    def redraw(self) -> None:
        """Draws the line again, if standard error is a terminal."""
        if self._line and getattr(sys.stderr, "isatty", bool)():
            try:
                columns = os.get_terminal_size(sys.stderr.fileno()).columns or 80
            except OSError:
                columns = 80
            line = self._line[: columns - 1]
            print(f"\r{line:{self._columns_drawn}}", end="", file=sys.stderr, flush=True)
            self._columns_drawn = len(line)

    def hide(self) -> None:
        """Takes the line off a terminal, so that something else can be printed."""
        if self._columns_drawn:
            print(f"\r{'':{self._columns_drawn}}\r", end="", file=sys.stderr, flush=True)
            self._columns_drawn = 0

    def end(self) -> None:
        """The call has ended."""
        self.hide()
        if self._display is not None:
            self._publish("")

    def _publish(self, line: str) -> None:
        if self._display is None:
            display = sys.modules["IPython.display"].display
            self._display = display({"text/plain": line}, raw=True, display_id=True)
        else:
            self._display.update({"text/plain": line}, raw=True)
