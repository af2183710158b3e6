"""The rows that the sub-folders declare."""

import json
import sys
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


class BenchError(Exception):
    """Why a row cannot be run, for the user to read."""


@dataclass(frozen=True)
class Places:
    programs: Path
    peer: Path
    models: Path | None


@dataclass(frozen=True)
class Row:
    folder: Path
    workload: str
    peer: str
    target: float
    ours: list[str]
    theirs: list[str]
    runs: int = 3
    tolerance: float = 0
    models: str | None = None
    two_threads: float | None = None
    ten_times: bool = False
    peak_mb: float | None = None
    beside: list[str] | None = None

    def targets(self) -> list[str]:
        return [word.removeprefix("{bin}/") for word in self.ours + self.theirs if word.startswith("{bin}/")]

    def command(self, side: list[str], places: Places) -> list[str]:
        names = {"bin": places.programs, "here": self.folder, "prefix": places.peer, "python": sys.executable}
        words = [word.format(**names) for word in side] + [self.workload]
        return [*words, "--models", str(places.models)] if places.models else words


def read_rows() -> list[Row]:
    rows: list[Row] = []
    for path in sorted(ROOT.glob("bench/*/rows.json")):
        try:
            rows += [Row(folder=path.parent, **entry) for entry in json.loads(path.read_text())]
        except (ValueError, TypeError) as error:
            raise BenchError(f"{path}: {error}") from error
    return rows
