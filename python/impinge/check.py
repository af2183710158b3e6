"""The clash check."""

from __future__ import annotations

import warnings
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from os import PathLike
from typing import Literal, TypeAlias

from . import _native
from ._arguments import as_list
from .pose import PoseLike
from .report import ClashReport
from .shapes import HasTriangles, Mesh, as_mesh, held

MeshLike: TypeAlias = Mesh | HasTriangles


@dataclass(frozen=True, eq=False)
class Element:
    """A mesh in memory, in metres. Elements that share a mesh share the work on it."""

    name: str
    mesh: MeshLike
    pose: PoseLike = None


Model: TypeAlias = str | PathLike[str] | Element | MeshLike | Mapping[str, MeshLike] | Iterable["Model"]


class UncheckedWarning(UserWarning):
    """Something may hide clashes: an element could not be built, or the run has a warning."""


def clash(
    *models: Model,
    against: Model | None = None,
    a: str | None = None,
    b: str | None = None,
    rules: str | PathLike[str] | None = None,
    tolerance: float | str | None = None,
    clearance: float | str | None = None,
    touch: bool = False,
    exclusions: bool = True,
    exclude_types: Iterable[tuple[str, str]] = (),
    exclude_elements: Iterable[tuple[str, str]] = (),
    previous: ClashReport | str | PathLike[str] | None = None,
    units: str | None = None,
    align: Literal["auto", "local", "map"] = "auto",
    threads: int | None = None,
) -> ClashReport:
    """Checks every pair among `models`, or each of them against those of `against`.

    A model is the path of an IFC, OBJ, STL or glTF file, a mesh, an `Element`, a dict from names to meshes, or a list
    of any of these. The keywords are the options of `impinge clash`:

    a, b: selectors for the two sides, such as "IfcPipeSegment".
    rules: a TOML file, or "disciplines".
    tolerance: an overlap no deeper than this only touches; by default 2 mm. Metres, or text with a unit.
    clearance: also lists the pairs that are closer than this.
    touch: also lists the pairs that only touch.
    exclusions: hides the pairs whose overlap the model explains, such as a door in its wall.
    exclude_types, exclude_elements: pairs of selectors, and of elements' ids, whose clashes to hide as well.
    previous: an earlier report, or its JSON file, to compare with and to take decisions from.
    units: of mesh files, such as "mm".
    align: how the map conversions of IFC files are used.

    Elements that could not be checked, and the run's warnings, are in the report and raise an `UncheckedWarning`.
    """
    first, second = sides_of(models, against)
    earlier = previous._held if isinstance(previous, ClashReport) else previous
    options = {"a": a, "b": b, "rules": rules, "tolerance": tolerance, "clearance": clearance, "touch": touch}
    more = {"exclusions": exclusions, "previous": earlier, "units": units, "align": align, "threads": threads}
    pairs = {"exclude_types": exclude_types, "exclude_elements": exclude_elements}
    hidden = {name: as_list(value, name) for name, value in pairs.items()}
    report = ClashReport(_native.check(first, second, options | more | hidden))
    missed = [f"{len(report.unchecked)} of the elements could not be checked: see `unchecked`"] * bool(report.unchecked)
    for line in missed + report.warnings:
        warnings.warn(line, UncheckedWarning, stacklevel=2)
    return report


def sides_of(models: tuple[Model, ...], against: Model | None) -> tuple[list[object], list[object]]:
    """Both sides, as the compiled part takes them."""
    meshes: dict[int, tuple[MeshLike, Mesh]] = {}
    first = _inputs(models, "meshes", meshes)
    second = [] if against is None else _inputs(against, "other meshes", meshes)
    if (models and not first) or (against is not None and not second):
        raise ValueError("there is no model to check" if not first else "there is no model to check against")
    return first, second


def _flatten(model: object) -> Iterator[object]:
    if isinstance(model, str | bytes | PathLike | Element) or hasattr(model, "faces"):
        yield model
    elif isinstance(model, Mapping):
        yield from (Element(name, mesh) for name, mesh in model.items())
    elif isinstance(model, Iterable):
        for part in model:
            yield from _flatten(part)
    else:
        raise ValueError(f"a model must be a path, a mesh or an Element, not {type(model).__name__}")


def _inputs(model: object, file: str, meshes: dict[int, tuple[MeshLike, Mesh]]) -> list[object]:
    """Paths as they are, and each mesh as a tuple for the compiled part. `meshes` has each converted once."""
    inputs: list[object] = []
    for number, item in enumerate(_flatten(model), 1):
        if isinstance(item, str | bytes | PathLike):
            inputs.append(item)
            continue
        element = item if isinstance(item, Element) else Element(f"{file} {number}", item)  # type: ignore[arg-type]
        if id(element.mesh) not in meshes:
            meshes[id(element.mesh)] = element.mesh, as_mesh(element.mesh)
        inputs.append((element.name, held(meshes[id(element.mesh)][1]), element.pose, file))
    return inputs
