"""Runs the two sides of a row and compares them."""

import json
import math
import os
import subprocess
from dataclasses import dataclass, field, replace
from typing import Any

from .rows import BenchError, Places, Row


@dataclass(frozen=True)
class Run:
    seconds: float
    wall_seconds: float
    peak_mb: float
    checked: int
    wrong: int
    worst_error: float | None  # in metres
    answers: list[float | None]
    notes: dict[str, float | None]
    other_side: dict[str, Any]


@dataclass
class Outcome:
    row: Row
    smoke: bool
    ours: Run
    theirs: Run
    differing: int  # answers on which the two sides disagree
    widest_difference: float
    two_threads: float | None = None
    ten_times_time: float | None = None
    ten_times_memory: float | None = None
    beside: dict[str, float | None] = field(default_factory=dict)

    @property
    def ratio(self) -> float:
        return self.theirs.seconds / self.ours.seconds

    def to_json(self) -> dict[str, object]:
        figures: dict[str, object] = {
            "workload": self.row.workload,
            "peer": self.row.peer,
            "ours_s": self.ours.seconds,
            "peer_s": self.theirs.seconds,
            "ratio": self.ratio,
            "target": self.row.target,
            "compared": len(self.theirs.answers),
            "differing": self.differing,
            "widest_difference": self.widest_difference,
            "two_threads": self.two_threads,
            "ten_times_time": self.ten_times_time,
            "ten_times_memory": self.ten_times_memory,
            "beside": self.beside or None,
        }
        for side, run in (("ours", self.ours), ("peer", self.theirs)):
            figures |= {
                f"{side}_{key}": getattr(run, key) for key in ("checked", "wrong", "worst_error", "peak_mb", "notes")
            }
        return {key: value for key, value in figures.items() if value is not None}


def run_once(command: list[str], places: Places) -> Run:
    environment = os.environ | {"NODE_PATH": str(places.peer / "node_modules")}
    try:
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment) as child:
            output = child.stdout.read() if child.stdout else ""
            _, status, usage = os.wait4(child.pid, 0)
            child.returncode = os.waitstatus_to_exitcode(status)
    except OSError as error:
        raise BenchError(f"{command[0]} cannot be run: {error.strerror}") from error
    if child.returncode != 0:
        raise BenchError(f"`{' '.join(command)}` ended with status {child.returncode}")
    try:
        line = json.loads(output.splitlines()[-1])
        # A smoke run can be too short for the clock.
        seconds = max(float(line["seconds"]), 1e-12)
    except (IndexError, KeyError, TypeError, ValueError) as error:
        raise BenchError(f'`{" ".join(command)}` did not end with a line of JSON that has "seconds"') from error
    return Run(
        seconds=seconds,
        wall_seconds=line.get("wall_seconds", seconds),
        peak_mb=line.get("peak_mb") or usage.ru_maxrss / 1024,
        checked=line.get("checked", 0),
        wrong=line.get("wrong", 0),
        worst_error=line.get("worst_error"),
        answers=line.get("answers", []),
        notes=line.get("notes", {}),
        other_side=line.get("other_side", {}),
    )


def best(runs: list[Run]) -> Run:
    """The fastest run, unless one has more wrong answers: those must not be hidden."""
    return min(runs, key=lambda run: (-run.wrong, run.seconds))


def differences(ours: Run, theirs: Run) -> list[float]:
    if len(ours.answers) != len(theirs.answers):
        raise BenchError(f"we gave {len(ours.answers)} answers and the peer {len(theirs.answers)}")
    if not ours.answers and not ours.checked:
        raise BenchError("none of our answers was checked")
    pairs = zip(ours.answers, theirs.answers, strict=True)
    return [0 if a == b else math.inf if a is None or b is None else abs(a - b) for a, b in pairs]


def measure(row: Row, places: Places, smoke: bool, runs: int | None, scaling: bool) -> Outcome:
    def run(side: list[str], *flags: str) -> Run:
        return run_once([*row.command(side, places), *flags, *(["--smoke"] if smoke else [])], places)

    sides: dict[str, tuple[list[str], list[str]]] = {"ours": (row.ours, [])}
    if scaling and row.two_threads:
        sides["two threads"] = row.ours, ["--threads", "2"]
    if scaling and row.ten_times and not smoke:
        sides["a tenth"] = row.ours, ["--size", "0.1"]
    sides["theirs"] = row.theirs, []
    timed: dict[str, list[Run]] = {name: [] for name in sides}
    # Taking turns spreads a busy spell of the machine over all that is compared.
    for _ in range(1 if smoke else runs or row.runs):
        for name, (side, flags) in sides.items():
            timed[name].append(run(side, *flags))

    ours, theirs = best(timed["ours"]), best(timed["theirs"])
    ours = replace(ours, **theirs.other_side)
    apart = differences(ours, theirs)
    outcome = Outcome(row, smoke, ours, theirs, sum(gap > row.tolerance for gap in apart), max(apart, default=0))
    if "two threads" in timed:
        on_one, on_two = (min(each.wall_seconds for each in timed[name]) for name in ("ours", "two threads"))
        outcome.two_threads = on_one / on_two
    if "a tenth" in timed:
        tenth = best(timed["a tenth"])
        outcome.ten_times_time = ours.seconds / tenth.seconds
        outcome.ten_times_memory = ours.peak_mb / tenth.peak_mb
    if scaling and row.beside and not smoke:
        outcome.beside = run(row.beside).notes
    return outcome
