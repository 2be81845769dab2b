"""Runs and times whole processes, and prints each result beside its target."""

from __future__ import annotations

import contextlib
import json
import os
import subprocess
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

Argument = str | int | Path


class MissingPeerError(Exception):
    """A row needs a peer whose path was not given, so it is skipped."""


class WrongAnswerError(Exception):
    """A program failed, or the two sides disagree."""


@dataclass(frozen=True)
class Run:
    """One finished process."""

    cpu: float
    wall: float
    peak_mib: float
    stdout: str
    stderr: str

    def json(self) -> list[dict[str, Any]]:
        """The objects that `--format json` printed."""
        return [json.loads(line) for line in self.stdout.splitlines()]


def forget_own_peak() -> None:
    """On Linux a child's peak memory starts at its parent's, so this lowers ours to the present."""
    with contextlib.suppress(OSError):
        Path("/proc/self/clear_refs").write_text("5")


def median(attempt: Callable[[], Run], times: int) -> Run:
    """Of several runs, the one with the median CPU time."""
    return medians([attempt], times)[0]


def medians(attempts: Sequence[Callable[[], Run]], times: int) -> list[Run]:
    """The same for several programs. They take turns, so a machine's drift hits all alike."""
    rounds = [[attempt() for attempt in attempts] for _ in range(times)]
    by_attempt = zip(*rounds, strict=True)
    return [sorted(runs, key=lambda run: run.cpu)[(times - 1) // 2] for runs in by_attempt]


def agree(what: str, ours: object, theirs: object) -> None:
    """Stops the row unless both sides gave the same answers."""
    if ours != theirs:
        raise WrongAnswerError(f"{what}: {ours!r:.200} against {theirs!r:.200}")


@dataclass
class Bench:
    """What a row needs: the programs, the cases, and a scratch folder that lasts for the run."""

    binary: Path
    cases: Path
    scratch: Path
    peers: Mapping[str, Path | None]
    missed: list[str] = field(default_factory=list)

    @property
    def tables(self) -> Path:
        """Our table folder, shared by the rows of one run."""
        return self.scratch / "tables"

    def peer(self, name: str) -> Path:
        """The path given as `--NAME`."""
        path = self.peers[name]
        if path is None:
            raise MissingPeerError(f"needs --{name}")
        return path.resolve()

    def write(self, name: str, text: str) -> Path:
        """Makes an input file."""
        path = self.scratch / name
        path.write_text(text)
        return path

    def rows(self, name: str) -> list[dict[str, str]]:
        """The rows of a tab-separated file of cases."""
        lines = (self.cases / name).read_text().splitlines()
        header, *rows = (line.split("\t") for line in lines if not line.startswith("#"))
        return [dict(zip(header, row, strict=False)) for row in rows]

    def run(
        self,
        *command: Argument,
        stdin: Path | None = None,
        stdout: Path | None = None,
        cwd: Path | None = None,
        env: Mapping[str, str] | None = None,
        codes: Sequence[int] = (0,),
    ) -> Run:
        """Runs any program to its end. Output that goes to `stdout` is not read back."""
        with (
            open(stdin or os.devnull, "rb") as source,
            open(stdout, "wb") if stdout else tempfile.TemporaryFile() as output,
            tempfile.TemporaryFile() as errors,
        ):
            forget_own_peak()
            started = time.perf_counter()
            process = subprocess.Popen(
                [str(part) for part in command],
                stdin=source,
                stdout=output,
                stderr=errors,
                cwd=cwd or self.scratch,
                env={**os.environ, **(env or {})},
            )
            _, status, usage = os.wait4(process.pid, 0)
            wall = time.perf_counter() - started
            process.returncode = os.waitstatus_to_exitcode(status)
            output.seek(0)
            errors.seek(0)
            printed = "" if stdout else output.read().decode(errors="replace")
            complaints = errors.read().decode(errors="replace")
        if process.returncode not in codes:
            raise WrongAnswerError(f"{command} gave {process.returncode}: {complaints[-500:]}")
        cpu = usage.ru_utime + usage.ru_stime
        return Run(cpu, wall, usage.ru_maxrss / 1024, printed, complaints)

    def patdb(
        self,
        *arguments: Argument,
        threads: int = 1,
        tables: Path | None = None,
        stdin: Path | None = None,
        stdout: Path | None = None,
    ) -> Run:
        """Runs patdb, on one thread unless told otherwise."""
        common: list[Argument] = ["--threads", threads, "--tables", tables or self.tables]
        return self.run(self.binary, *arguments, *common, stdin=stdin, stdout=stdout)

    def ratio(self, work: str, ours: float, theirs: float, target: float) -> None:
        """Reports two times in seconds, and how many times faster ours is."""
        figures = f"{ours:.3g} s against {theirs:.3g} s: {theirs / ours:,.2f} times"
        self._report(work, figures, f"{target:,g} times", theirs / ours >= target)

    def at_most(self, work: str, value: float, target: float, unit: str) -> None:
        """Reports a figure that should be low."""
        self._report(work, f"{value:,.2f} {unit}", f"at most {target:,g}", value <= target)

    def at_least(self, work: str, value: float, target: float, unit: str) -> None:
        """Reports a figure that should be high."""
        self._report(work, f"{value:,.2f} {unit}", f"at least {target:,g}", value >= target)

    def note(self, work: str, figures: str) -> None:
        """Reports a figure that has no target."""
        print(f"| {work} | {figures} | |", flush=True)

    def _report(self, work: str, figures: str, target: str, is_met: bool) -> None:
        if not is_met:
            self.missed.append(work)
        print(f"| {work} | {figures} | {target}{'' if is_met else ' (missed)'} |", flush=True)
