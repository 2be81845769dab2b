"""Runs and times whole processes, and prints each result beside its target."""

from __future__ import annotations

import contextlib
import json
import os
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

Argument = str | float | Path


class MissingPeerError(Exception):
    """A row needs a peer whose path was not given, or a later release, so it is skipped."""


class WrongAnswerError(Exception):
    """A program failed, or the two sides disagree."""


class RefusalError(WrongAnswerError):
    """A program gave the exit status for bad usage."""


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


@dataclass(frozen=True)
class Launch:
    """A process that is yet to be run, and the exit statuses that it may have."""

    command: list[str]
    folder: Path
    stdin: Path | None
    stdout: Path | None
    codes: Sequence[int]

    def run(self) -> Run:
        """Runs it to its end, and times it."""
        with (
            open(self.stdin or os.devnull, "rb") as source,
            open(self.stdout, "wb") if self.stdout else tempfile.TemporaryFile() as output,
            tempfile.TemporaryFile() as errors,
        ):
            forget_own_peak()
            started = time.perf_counter()
            process = subprocess.Popen(
                self.command, stdin=source, stdout=output, stderr=errors, cwd=self.folder
            )
            _, status, usage = os.wait4(process.pid, 0)
            wall = time.perf_counter() - started
            process.returncode = os.waitstatus_to_exitcode(status)
            output.seek(0)
            errors.seek(0)
            printed = "" if self.stdout else output.read().decode(errors="replace")
            complaints = errors.read().decode(errors="replace")
        if process.returncode not in self.codes:
            error = RefusalError if process.returncode == 2 else WrongAnswerError
            raise error(f"{self.command} gave {process.returncode}: {complaints[-500:]}")
        cpu = usage.ru_utime + usage.ru_stime
        return Run(cpu, wall, usage.ru_maxrss / 1024, printed, complaints)


def median(attempt: Callable[[], Run], times: int) -> Run:
    """Of several runs, the one with the median CPU time."""
    return medians([attempt], times)[0]


def medians(attempts: Sequence[Callable[[], Run]], times: int) -> list[Run]:
    """The same for several programs. They take turns, so a machine's drift hits all alike."""
    rounds = [[attempt() for attempt in attempts] for _ in range(times)]
    by_attempt = zip(*rounds, strict=True)
    return [sorted(runs, key=lambda run: run.cpu)[(times - 1) // 2] for runs in by_attempt]


def has_avx512() -> bool:
    """Whether the processor has what the cube's widest kernel needs, as far as Linux tells."""
    described = Path("/proc/cpuinfo")
    return described.exists() and "avx512vbmi" in described.read_text()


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

    def peer(self, name: str) -> Path | None:
        """The path given as `--NAME`. With `None`, a row does patdb's side alone."""
        path = self.peers[name]
        if path is None:
            raise MissingPeerError(f"needs --{name}")
        return path.resolve()

    @contextlib.contextmanager
    def row(self, name: str) -> Iterator[None]:
        """Surrounds the work of one row."""
        yield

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
        codes: Sequence[int] = (0,),
    ) -> Run:
        """Runs any program to its end. Output that goes to `stdout` is not read back."""
        parts = [str(part) for part in command]
        return self.launch(Launch(parts, self.scratch, stdin, stdout, codes))

    def launch(self, launch: Launch) -> Run:
        """Every process of a row starts here."""
        return launch.run()

    def patdb(
        self,
        *arguments: Argument,
        threads: int = 1,
        tables: Path | None = None,
        stdin: Path | None = None,
        stdout: Path | None = None,
        codes: Sequence[int] = (0,),
    ) -> Run:
        """Runs patdb, on one thread unless told otherwise."""
        common: list[Argument] = ["--threads", threads, "--tables", tables or self.tables]
        return self.run(self.binary, *arguments, *common, stdin=stdin, stdout=stdout, codes=codes)

    def ratio(self, work: str, ours: float, theirs: float, target: float) -> None:
        """Reports two times in seconds, and how many times faster ours is."""
        figures = f"{ours:.3g} s against {theirs:.3g} s: {theirs / ours:,.2f} times"
        self.report(work, figures, f"{target:,g} times", theirs / ours >= target)

    def at_most(self, work: str, value: float, target: float, unit: str) -> None:
        """Reports a figure that should be low."""
        self.report(work, f"{value:,.2f} {unit}", f"at most {target:,g}", value <= target)

    def at_least(self, work: str, value: float, target: float, unit: str) -> None:
        """Reports a figure that should be high."""
        self.report(work, f"{value:,.2f} {unit}", f"at least {target:,g}", value >= target)

    def report(self, work: str, figures: str, target: str = "", is_met: bool = True) -> None:
        """Prints a line of the table."""
        if not is_met:
            self.missed.append(work)
        print(f"| {work} | {figures} | {target}{'' if is_met else ' (missed)'} |", flush=True)
