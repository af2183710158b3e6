"""What else can be asked of building models: the openings that their services need, and what was read of them."""

from __future__ import annotations

import json
import warnings
from dataclasses import dataclass, fields
from os import PathLike
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from . import _native
from .check import Model, UncheckedWarning, sides_of
from .report import Triple, Unchecked

if TYPE_CHECKING:
    import pandas


class Label(NamedTuple):
    """Which element is meant."""

    id: str
    type: str
    name: str
    file: str


@dataclass(frozen=True)
class Opening:
    """A hole that services need, or a provision that none uses. It has a `diameter`, or a `width` and a `height`."""

    id: str
    status: Literal["missing", "too_small", "unused", "provided"]
    diameter: float | None
    width: float | None
    height: float | None
    depth: float
    centre: Triple
    axis: Triple
    across: Triple | None
    storey: str | None
    grid: str | None
    space: str | None
    host: Label | None
    services: tuple[Label, ...]
    provision: Label | None


@dataclass(frozen=True)
class InspectedElement:
    """What was read of one element. A surface has no `volume`."""

    id: str
    type: str
    name: str
    file: str
    storey: str | None
    triangles: int
    mesh: Literal["closed", "mended", "surface"]
    volume: float | None
    min: Triple
    max: Triple
    precision_floor: float
    notes: tuple[str, ...]


class _Listing:
    """What the compiled part has as JSON."""

    def __init__(self, native: _native.Schedule | _native.Inspection) -> None:
        self._json = native.json
        self._content = self.to_dict()
        self.warnings: list[str] = self._content["warnings"]
        self.unchecked = [Unchecked(*(one[key] for key in Unchecked._fields)) for one in self._content["unchecked"]]

    def to_dict(self) -> dict[str, Any]:
        """All of it, as in the JSON file."""
        content: dict[str, Any] = json.loads(self._json())
        return content


class OpeningSchedule(_Listing):
    """The result of `openings`. `openings` has its rows, the most pressing first."""

    def __init__(self, native: _native.Schedule) -> None:
        super().__init__(native)
        self._held = native
        self.openings = [_opening(row) for row in self._content["openings"]]

    def to_pandas(self) -> pandas.DataFrame:
        """A row for each opening."""
        return _frame(self.openings, Opening)

    def write(
        self, *paths: str | PathLike[str], bcf_version: Literal["2.1", "3.0"] = "2.1", threads: int | None = None
    ) -> None:
        """Writes .json, .csv, .xlsx, .bcf, .html, or provisions for voids as .ifc. It never replaces decisions."""
        self._held.write(paths, bcf_version, threads)

    def __repr__(self) -> str:
        return f"<OpeningSchedule: {len(self.openings)} openings, {len(self.unchecked)} elements not checked>"


class Inspection(_Listing):
    """The result of `inspect`. Printed, it is the summary of `impinge inspect`."""

    def __init__(self, native: _native.Inspection) -> None:
        super().__init__(native)
        self._held = native
        self.elements = [
            InspectedElement(*_values({"notes": [], **one}, InspectedElement)) for one in self._content["elements"]
        ]

    def to_pandas(self) -> pandas.DataFrame:
        """A row for each element."""
        return _frame(self.elements, InspectedElement)

    def write(self, *paths: str | PathLike[str]) -> None:
        """Writes the figures as .json, or the meshes as .glb or .obj. It never replaces decisions."""
        self._held.write(paths)

    def __str__(self) -> str:
        return self._held.summary()

    def __repr__(self) -> str:
        return f"<Inspection: {len(self.elements)} elements, {len(self.unchecked)} not built>"


def openings(
    *models: Model,
    against: Model | None = None,
    margin: float | str = 0.025,
    units: str | None = None,
    align: Literal["auto", "local", "map"] = "auto",
    threads: int | None = None,
) -> OpeningSchedule:
    """Lists each place where services pass through a wall, slab, roof or beam, whether or not a hole is cut there.

    against: the hosts are taken only from these, and the services only from `models`. Meshes need it.
    margin: the room around services and their insulation. Metres, or text with a unit.

    The rest is as for `clash`, the `UncheckedWarning` too.
    """
    options = {"margin": margin, "units": units, "align": align, "threads": threads}
    schedule = OpeningSchedule(_native.openings(*sides_of(models, against), options))
    missed = [f"{len(schedule.unchecked)} of the elements could not be checked: see `unchecked`"]
    for line in missed * bool(schedule.unchecked) + schedule.warnings:
        warnings.warn(line, UncheckedWarning, stacklevel=2)
    return schedule


def inspect(
    *models: Model,
    units: str | None = None,
    align: Literal["auto", "local", "map"] = "auto",
    threads: int | None = None,
) -> Inspection:
    """Reads models as `clash` does, and says what was built and what could not be."""
    options = {"units": units, "align": align, "threads": threads}
    return Inspection(_native.inspect(sides_of(models, None)[0], options))


def _values(row: dict[str, Any], kind: type[Opening | InspectedElement]) -> list[Any]:
    values = (row.get(field.name) for field in fields(kind))
    return [tuple(value) if isinstance(value, list) else value for value in values]


def _frame(rows: list[Opening] | list[InspectedElement], kind: type[Opening | InspectedElement]) -> pandas.DataFrame:
    import pandas

    return pandas.DataFrame([vars(row) for row in rows], columns=[field.name for field in fields(kind)])


def _opening(row: dict[str, Any]) -> Opening:
    def label(element: dict[str, Any]) -> Label:
        return Label(*(element[key] for key in Label._fields))

    named = {key: label(row[key]) for key in ("host", "provision") if key in row}
    flat = {**row, **row["location"], **named, "services": [label(one) for one in row["services"]]}
    return Opening(*_values(flat, Opening))
