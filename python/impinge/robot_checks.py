"""Whether a robot's states and motions are free, on its real shapes."""

from __future__ import annotations

import json
import math
import warnings
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from os import PathLike
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arguments import as_floats, as_list, require
from .check import UncheckedWarning
from .pose import Floats, Pose, PoseLike
from .robot import Path, Robot
from .shapes import ShapeLike, held, wrap
from .world import World
from .world_types import BodyId

Flags: TypeAlias = NDArray[np.bool_]
Names: TypeAlias = NDArray[np.object_]

_BUDGET = 1_000_000
_VERDICTS = np.array(["free", "hit", "unknown"], dtype=object)


@dataclass(frozen=True, eq=False)
class Obstacle:
    """Something that stands still near a robot."""

    name: str
    shape: ShapeLike
    pose: PoseLike = None
    may_touch: Sequence[str] = ()
    """Links that are not checked against it, such as wheels against a floor."""
    may_be_hollow: bool = True
    """A mesh that faces inward or is open at its ends is a room or a tunnel. False takes it for a solid."""


@dataclass(frozen=True, eq=False)
class StateDistances:
    """The nearest pair of each state, or the deepest. Each array has the leading shape of the states."""

    a: Names
    """The name of a link, or None if no pair is within the cutoff."""
    b: Names
    """The name of a link or an obstacle."""
    distance: Floats
    """Negative in overlap, and infinite beyond the cutoff."""
    lower: Floats
    upper: Floats
    """The pair's true distance is proven to lie between these."""
    gradient: Floats
    """The derivative of `distance` by each variable."""
    point_a: Floats
    point_b: Floats
    normal: Floats
    """Moving `b` along it widens the distance."""


@dataclass(frozen=True, eq=False)
class MotionChecks:
    """What is known of each motion. Each array has the leading shape of the states."""

    a: Names
    b: Names
    """The pair of a hit, or None."""
    verdict: Names
    """Either "free", which is proven; "hit"; or "unknown", if the budget ran out."""
    time: Floats
    """From 0 to 1: the motion is proven free before this. At a hit's, the gap is within 0.1 mm of the clearance."""

    @property
    def free(self) -> Flags:
        """Whether each motion is proven free."""
        flags: Flags = np.equal(self.verdict, _VERDICTS[0], dtype=bool)
        return flags

    def __bool__(self) -> bool:
        raise ValueError("a motion's check is neither true nor false: use its `free`")


class RobotReport:
    """What `impinge robot` writes. Printed, it is a line that sums it up."""

    def __init__(self, native: _native.RobotReport) -> None:
        self._held = native

    def to_dict(self) -> dict[str, Any]:
        """All of it, as in the JSON file."""
        content: dict[str, Any] = json.loads(self._held.json())
        return content

    def write(self, *paths: Path) -> None:
        """Writes .json, or a page that plays the states or the path as .html."""
        for path in paths:
            self._held.write(path)

    def __str__(self) -> str:
        return self._held.summary()


def obstacles_of(world: World, *, mask: int = 0xFFFFFFFF, ignore: Iterable[BodyId] = ()) -> list[Obstacle]:
    """The bodies as they stand now, each named "body INDEX". Sensors, and those on no layer of `mask`, are left out."""
    require(world, World, "world")
    return _obstacles(_native.world_obstacles(world._held, mask, as_list(ignore, "ignore")))


class RobotChecker:
    """Checks a robot against itself and its surroundings. It is immutable, any thread may use it, and it pickles.

    Each function takes one state or an array (..., variables), and works on `threads` threads: by default one for each
    core. No answer depends on that.
    """

    def __init__(
        self,
        robot: Robot,
        *surroundings: Obstacle | World | Path | ShapeLike,
        units: str | None = None,
        align: Literal["auto", "local", "map"] = "auto",
    ) -> None:
        """Each of `surroundings` is an obstacle, a bare shape at the origin, a world, or a scene or model file.

        `units` and `align` are as for `clash`. Elements that cannot be built are listed in `unchecked`, with an
        `UncheckedWarning`. Links that no joint moves are not checked against the surroundings.
        """
        require(robot, Robot, "robot")
        obstacles: list[Obstacle] = []
        for place, given in enumerate(surroundings):
            if isinstance(given, World):
                obstacles += obstacles_of(given)
            elif not isinstance(given, str | PathLike):
                obstacles.append(given if isinstance(given, Obstacle) else Obstacle(f"obstacle {place}", given))
        files = [given for given in surroundings if isinstance(given, str | PathLike)]
        read, unchecked, lines = _native.file_obstacles(files, units, align, None) if files else ([], [], [])
        for line in [f"{len(unchecked)} of the elements are not checked: see `unchecked`"] * bool(unchecked) + lines:
            warnings.warn(line, UncheckedWarning, stacklevel=2)
        self.__setstate__((robot, obstacles + _obstacles(read), unchecked, robot._warnings + lines))

    def is_free(self, states: ArrayLike, clearance: float = 0, *, threads: int | None = None) -> Flags:
        """Whether every pair is more than `clearance` apart, for each state."""
        return self._held.is_free(states, clearance, threads)[()]

    def distances(self, states: ArrayLike, cutoff: float = math.inf, *, threads: int | None = None) -> StateDistances:
        """Each state's signed distance and its gradient. Pairs more than `cutoff` apart are not measured."""
        pairs, *numbers = self._held.distances(states, cutoff, threads)
        return StateDistances(*self._names_of(pairs), *(array[()] for array in numbers))

    def check_motions(
        self,
        starts: ArrayLike,
        ends: ArrayLike,
        clearance: float = 0,
        *,
        budget: int = _BUDGET,
        threads: int | None = None,
    ) -> MotionChecks:
        """Proves free each motion that is straight in joint space, or finds its first touch.

        `starts` and `ends` broadcast against each other. `budget` is the most steps that one proof may take.
        """
        first, last = as_floats(starts, "starts"), as_floats(ends, "ends")
        if first.shape != last.shape and first.shape[-1:] == last.shape[-1:]:
            first, last = np.broadcast_arrays(first, last)
        pairs, verdicts, times = self._held.motions(first, last, clearance, budget, threads)
        return MotionChecks(*self._names_of(pairs), _VERDICTS[verdicts], times[()])

    def check_path(
        self, states: ArrayLike, clearance: float = 0, *, budget: int = _BUDGET, threads: int | None = None
    ) -> MotionChecks:
        """The same from each row of `states` to the next."""
        rows = as_floats(states, "states")
        if rows.ndim < 2 or rows.shape[-2] < 2:
            raise ValueError("a path needs at least two states")
        return self.check_motions(rows[..., :-1, :], rows[..., 1:, :], clearance, budget=budget, threads=threads)

    def report_states(self, states: ArrayLike, clearance: float = 0, *, threads: int | None = None) -> RobotReport:
        """What `impinge robot --states` writes."""
        return RobotReport(self._held.report(states, False, clearance, 0, self.unchecked, self._warnings, threads))

    def report_path(
        self, states: ArrayLike, clearance: float = 0, *, budget: int = _BUDGET, threads: int | None = None
    ) -> RobotReport:
        """What `impinge robot --path` writes. Its page plays the path, and stops at the first touch."""
        if as_floats(states, "states").ndim > 2:
            raise ValueError("a report is of one path: give states of shape (rows, variables)")
        return RobotReport(self._held.report(states, True, clearance, budget, self.unchecked, self._warnings, threads))

    def _names_of(self, pairs: NDArray[np.int32]) -> tuple[Names, Names]:
        return self._names[pairs[..., 0]], self._names[pairs[..., 1]]

    def __getstate__(self) -> tuple[Robot, Sequence[Obstacle], list[str], list[str]]:
        return self.robot, self.obstacles, self.unchecked, self._warnings

    def __setstate__(self, state: tuple[Robot, Sequence[Obstacle], list[str], list[str]]) -> None:
        self.robot, given, self.unchecked, self._warnings = state
        fields = [(one.name, held(one.shape), one.pose, one.may_touch, one.may_be_hollow) for one in given]
        self._held = _native.RobotChecker(self.robot._held, fields)
        self.obstacles = tuple(_obstacles(fields))
        self._names = np.array([*self.robot.link_names, *(one.name for one in given), None], dtype=object)

    def __repr__(self) -> str:
        return f"<RobotChecker: {len(self.robot.link_names)} links, {len(self.obstacles)} obstacles>"


def _obstacles(rows: Iterable[tuple[Any, ...]]) -> list[Obstacle]:
    return [Obstacle(name, wrap(shape), Pose.of(pose), tuple(links), flag) for name, shape, pose, links, flag in rows]
