"""What a clash check found, and what it did not check."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, fields
from datetime import UTC, date, datetime
from os import PathLike
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, TypeAlias, overload

from . import _native
from ._arguments import as_list
from .shapes import Mesh, held, wrap

if TYPE_CHECKING:
    import pandas

Triple: TypeAlias = tuple[float, float, float]


class Change(NamedTuple):
    """An entry of a decision's history. What it did not set is None."""

    time: str
    author: str
    status: Literal["open", "reviewed", "approved"] | None
    comment: str | None
    assignee: str | None
    due: str | None


@dataclass(frozen=True)
class Clash:
    """One result, as a flat row. Lengths are metres, and what does not apply is None."""

    id: str
    status: Literal["hard", "clearance", "touch"]
    relation: Literal["duplicate", "flush", "gap", "contained", "through", "skin", "partial", "enclosed", "zone"]
    distance: float
    """Negative for an overlap."""
    distance_kind: Literal["mesh", "crossed", "estimate"]
    """Measured on the meshes; the thickness of material crossed; or not proven, and `note` says why."""
    a_name: str
    b_name: str
    a_type: str
    b_type: str
    a_id: str
    b_id: str
    a_file: str
    b_file: str
    a_storey: str | None
    b_storey: str | None
    depth_lower: float | None
    """The depth is proven to lie between this and `depth_upper`."""
    depth_upper: float | None
    volume: float | None
    """Of the overlap, like `thickness` and `extents`."""
    thickness: float | None
    extents: Triple | None
    point: Triple
    separation: Triple | None
    """Move `a` by this and the pair is clear."""
    point_a: Triple | None
    """With `point_b`, the closest points of a pair that is not hard."""
    point_b: Triple | None
    note: str | None
    rule: str
    severity: Literal["critical", "high", "medium", "low"]
    group: str
    state: Literal["new", "active"] | None
    """Set if there was a previous report."""
    decision: Literal["open", "reviewed", "approved"]
    reopened: bool
    """It was approved, and is open again because it has grown or moved."""
    comment: str
    """The latest."""
    assignee: str
    reason: str | None
    """Why a clash of the previous report was not retested."""
    a_discipline: str | None = None
    b_discipline: str | None = None
    due: str = ""
    """A date, as "2026-03-20"."""
    history: tuple[Change, ...] = ()
    """Every change to the decision, oldest first."""
    issue: Literal["move", "opening", "usual"] = "move"
    """Whether something must move, a service only needs an opening, or it is how such things are built."""
    section_taken: float | None = None
    """The share of a beam's or a column's section that is cut."""
    storey: str | None = None
    """Of its point, like `grid` and `space`."""
    grid: str | None = None
    space: str | None = None


class Fix(NamedTuple):
    """How to mend a group, checked against every element of the models. Elements are given by their ids."""

    kind: Literal["move", "opening", "none", "unknown"]
    words: str
    move: Triple | None
    elements: list[str]
    """The straight run, with its insulation."""
    follows: list[str]
    hosts: list[str]
    blocked_by: list[str]


class Group(NamedTuple):
    """One thing to do."""

    id: str
    title: str
    severity: Literal["critical", "high", "medium", "low"]
    volume: float
    """The sum of its overlaps, in cubic metres."""
    clashes: list[Clash]

    @property
    def issue(self) -> Literal["move", "opening", "usual"]:
        """The gravest of its clashes'."""
        return self.clashes[0].issue


class Unchecked(NamedTuple):
    """An element that could not be built, and so may hide clashes."""

    id: str
    type: str
    name: str
    file: str
    reason: str


class Note(NamedTuple):
    """An element that was checked, though its mesh departs from its file."""

    id: str
    type: str
    name: str
    file: str
    note: str


class ClashReport(Sequence[Clash]):
    """The clashes, worst first. It never changes, and it keeps the model's shapes for the reports that it writes."""

    elements: int
    """How many elements were checked."""
    unchecked: list[Unchecked]
    notes: list[Note]
    hidden: dict[str, int]
    """How many results each exclusion hid, by its description."""
    warnings: list[str]
    groups: list[Group]
    fixes: dict[str, Fix]
    """By the id of each group that has a service to move."""
    resolved: list[Clash]
    """Clashes of the previous report that are gone."""
    not_retested: list[Clash]
    """Clashes of the previous report that were not checked this time."""
    skins: int
    """How many overlaps were taken for tight fits, and so not listed."""
    topics: list[dict[str, Any]]
    """BCF topics that are about no clash, as in the JSON report."""

    def __init__(self, native: _native.Report) -> None:
        """Use `impinge.clash`."""
        self._held = native
        content = self.to_dict()
        self._clashes = [_row(clash) for clash in content["clashes"]]
        by_id = {clash.id: clash for clash in self._clashes}
        self.elements = content["elements"] - content["unselected"]
        self.unchecked = [Unchecked(*(one[key] for key in Unchecked._fields)) for one in content["unchecked"]]
        self.notes = [Note(*(one[key] for key in Note._fields)) for one in content["notes"]]
        self.hidden = {one["description"]: one["hidden"] for one in content["exclusions"] if one["hidden"]}
        self.warnings = content["warnings"]
        self.groups = [
            Group(one["id"], one["title"], one["severity"], one["volume"], [by_id[key] for key in one["clashes"]])
            for one in content["groups"]
        ]
        self.fixes = {one["id"]: _fix(one["fix"]) for one in content["groups"] if "fix" in one}
        self.resolved = [_row(clash) for clash in content.get("resolved", [])]
        self.not_retested = [_row(clash) for clash in content.get("not_retested", [])]
        self.skins = content["skins"]
        self.topics = content.get("topics", [])

    def to_dict(self) -> dict[str, Any]:
        """All of it, as in the JSON report."""
        content: dict[str, Any] = json.loads(self._held.json())
        return content

    def to_pandas(self) -> pandas.DataFrame:
        """A row for each clash. Unlike `pandas.DataFrame(report)`, it has its columns even when there is none."""
        import pandas

        return pandas.DataFrame([vars(clash) for clash in self], columns=[field.name for field in fields(Clash)])

    def write(
        self,
        *paths: str | PathLike[str],
        bcf_version: Literal["2.1", "3.0"] = "2.1",
        only: Mapping[str, str | int] | None = None,
        whole_model: bool = False,
        threads: int | None = None,
    ) -> None:
        """Writes .json, .csv, .xlsx, .bcf or .html, by each path's extension. Each is replaced whole or not at all,
        and keeps the decisions that it held.

        only: narrows all but JSON, as in `{"assignee": "Heating"}`.
        whole_model: puts every element's shape in the page, not only those near a clash.
        """
        filters = [f"{key}={value}" for key, value in (only or {}).items()]
        self._held.write(paths, bcf_version, filters, whole_model, threads)

    def decide(
        self,
        ids: str | Iterable[str],
        status: Literal["open", "reviewed", "approved"] | None = None,
        *,
        comment: str | None = None,
        assignee: str | None = None,
        due: date | str | None = None,
        author: str | None = None,
    ) -> ClashReport:
        """A new report, with a decision on the clashes or groups that `ids` name. `previous` carries it over."""
        names = [ids] if isinstance(ids, str) else as_list(ids, "ids")
        day = due.strftime("%Y-%m-%d") if isinstance(due, date) else due
        change = {"comment": comment, "assignee": assignee, "due": day, "author": author, "time": _now()}
        return ClashReport(self._held.decide(names, status, change))

    def regroup(
        self,
        ids: str | Iterable[str],
        how: Literal["merge", "split", "name", "reset"],
        *,
        title: str | None = None,
        author: str = "",
    ) -> ClashReport:
        """A new report in which the clashes or groups that `ids` name are merged into the first one's group, split off
        into a new one, or left to the next check. `title` names their group."""
        names = [ids] if isinstance(ids, str) else as_list(ids, "ids")
        return ClashReport(self._held.regroup(names, how, title, author, _now()))

    def merge(self, other: ClashReport | str | PathLike[str]) -> ClashReport:
        """A new report, with what people said in another report, its JSON file or a BCF reply."""
        return ClashReport(self._held.merge(other._held if isinstance(other, ClashReport) else other))

    def __len__(self) -> int:
        return len(self._clashes)

    @overload
    def __getitem__(self, index: int) -> Clash: ...
    @overload
    def __getitem__(self, index: slice) -> list[Clash]: ...
    def __getitem__(self, index: int | slice) -> Clash | list[Clash]:
        return self._clashes[index]

    def __reduce__(self) -> tuple[Any, ...]:
        sources, meshes, elements, plan = self._held.model_parts()
        return _restore, (self._held.json(), sources, [wrap(mesh) for mesh in meshes], elements, plan)

    def __repr__(self) -> str:
        return (
            f"<ClashReport: {len(self)} results, {self.elements} elements checked, {len(self.unchecked)} not checked>"
        )


def _restore(
    content: bytes, sources: list[Any], meshes: list[Mesh], elements: list[Any], plan: Any = ((), (), ())
) -> ClashReport:
    return ClashReport(_native.restore_report(content, sources, [held(mesh) for mesh in meshes], elements, plan))


def _now() -> str:
    return datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def _fix(fix: dict[str, Any]) -> Fix:
    elements, follows, hosts, blocked_by = ([one["id"] for one in fix.get(key, [])] for key in Fix._fields[3:])
    move = tuple(fix["move"]) if "move" in fix else None
    return Fix(fix["kind"], fix["words"], move, elements, follows, hosts, blocked_by)


def _row(clash: dict[str, Any]) -> Clash:
    decision = clash.get("decision", {})
    flat = {
        **clash,
        **clash.get("overlap", {}),
        **clash["location"],
        **{f"{part}_{key}": value for part in ("a", "b", "depth") for key, value in clash.get(part, {}).items()},
        "decision": decision.get("status", "open"),
        "reopened": decision.get("reopened", False),
        "comment": decision.get("comment", ""),
        "assignee": decision.get("assignee", ""),
        "due": decision.get("due", ""),
        "history": [Change(*map(change.get, Change._fields)) for change in decision.get("history", [])],
    }
    values: list[Any] = [flat.get(name) for name in Clash.__match_args__]
    values = [tuple(value) if isinstance(value, list) else value for value in values]
    return Clash(*values)
