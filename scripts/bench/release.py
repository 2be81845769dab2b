"""Times patdb against an earlier release, on whatever commands a row gives it."""

from __future__ import annotations

import statistics
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

from .harness import Bench, Launch, MissingPeerError, RefusalError, Run

# The most that a command may take, as a multiple of the release's time.
TARGET = 1.05


def is_enough(pairs: Sequence[tuple[float, float]]) -> bool:
    """Whether a command has been timed often enough. The shorter it is, the more it varies."""
    seconds = sum(map(sum, pairs))
    return seconds > 60 or (len(pairs) >= 3 and seconds > 4) or len(pairs) >= 51


def option(launch: Launch, name: str) -> str | None:
    """The value that a command gives to an option."""
    parts = launch.command
    return parts[parts.index(name) + 1] if name in parts else None


@dataclass
class Side:
    """One binary's copy of a command."""

    launch: Launch
    tables: Path
    tables_before: set[Path]

    @staticmethod
    def of(launch: Launch, replacements: dict[str, str], name: str) -> Side:
        """Its tables lie inside the command's folder, so a row that clears that clears both."""
        folder = option(launch, "--tables")
        assert folder, "every command of a row names its table folder"
        tables = Path(folder, name)
        replacements = {**replacements, folder: str(tables)}
        command = [replacements.get(part, part) for part in launch.command]
        return Side(replace(launch, command=command), tables, set(tables.glob("*")))

    def new_tables(self) -> set[Path]:
        """The files that the command has added to its folder."""
        return set(self.tables.glob("*")) - self.tables_before

    def run(self) -> Run:
        """Runs the command, on the folder as the row had left it."""
        for path in self.new_tables():
            path.unlink()
        return self.launch.run()

    def run_if_known(self) -> Run:
        """The same for a release, which may be older than the command."""
        try:
            return self.run()
        except RefusalError as refusal:
            raise MissingPeerError("the release refuses its command") from refusal


@dataclass(kw_only=True)
class ReleaseBench(Bench):
    """Runs each of a row's patdb commands with both binaries in turn, and runs no peer."""

    release: Path
    # For each command of the current row, pairs of our seconds and the release's.
    times: dict[str, list[tuple[float, float]]] = field(default_factory=dict)

    def peer(self, name: str) -> None:
        """Tells the row to do only patdb's side."""

    def launch(self, launch: Launch) -> Run:
        """Times both binaries, and hands the row our own run, so that it checks our answers."""
        ours = Side.of(launch, {}, "ours")
        unread = replace(launch, stdout=self.scratch / "release-output")
        theirs = Side.of(unread, {str(self.binary): str(self.release)}, "release")
        is_on_one_thread = option(launch, "--threads") == "1"
        while True:
            # Whichever goes second finds the input in the cache, so they change places.
            if sum(map(len, self.times.values())) % 2:
                our_run, their_run = ours.run(), theirs.run_if_known()
            else:
                their_run, our_run = theirs.run_if_known(), ours.run()
            title = self.title(launch) + (", building tables" if theirs.new_tables() else "")
            pairs = self.times.setdefault(title + ("" if is_on_one_thread else ", wall time"), [])
            pairs.append(
                (our_run.cpu, their_run.cpu) if is_on_one_thread else (our_run.wall, their_run.wall)
            )
            if is_enough(pairs):
                return our_run

    def title(self, launch: Launch) -> str:
        """A command in short. Runs with the same title are taken together."""
        parts = launch.command[launch.command.index(str(self.binary)) + 1 :]
        at = parts.index("--tables")
        parts = [*parts[:at], *parts[at + 2 :], *(["<", str(launch.stdin)] if launch.stdin else [])]
        words = (Path(part).name if part.startswith("/") else part[:40] for part in parts)
        return f"`{' '.join(words)}`"

    @contextmanager
    def row(self, name: str) -> Iterator[None]:
        """Reports each of the row's commands: the median of its pairs' ratios."""
        self.times.clear()
        yield
        for title, pairs in self.times.items():
            ratio = statistics.median(ours / theirs for ours, theirs in pairs)
            seconds = statistics.median(theirs for _, theirs in pairs)
            figures = f"{ratio:.3f} times the release's {seconds:.3g} s, in {len(pairs)} pairs"
            super().report(f"{name}: {title}", figures, f"at most {TARGET}", ratio <= TARGET)

    def report(self, work: str, figures: str, target: str = "", is_met: bool = True) -> None:
        """Leaves out the row's own figures."""
