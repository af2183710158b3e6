"""A robot's shapes and kinematics, from URDF or built in code."""

from __future__ import annotations

import math
import warnings
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from os import PathLike
from typing import Any, Literal, NamedTuple, Self, TypeAlias, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from . import _native
from ._arguments import as_list, require
from .check import UncheckedWarning
from .pose import Floats, Pose, PoseLike
from .shapes import ShapeLike, held, wrap

T = TypeVar("T")
Path: TypeAlias = str | PathLike[str]
Base: TypeAlias = Literal["fixed", "planar", "floating"]


@dataclass(frozen=True, eq=False)
class RobotLink:
    """A rigid piece of a robot."""

    name: str
    shapes: Sequence[tuple[ShapeLike, PoseLike]] = ()
    """What it collides with, each with its pose in the link."""
    mass: float = 0
    """Kilograms, or 0 if it is not known."""
    centre_of_mass: ArrayLike = (0, 0, 0)
    inertia: ArrayLike = ((0, 0, 0),) * 3
    """About that centre, in the link's axes."""


class Mimic(NamedTuple):
    """Makes a joint follow another: its value is the leader's times `multiplier`, plus `offset`."""

    joint: str
    multiplier: float = 1
    offset: float = 0


@dataclass(frozen=True, eq=False)
class RobotJoint:
    """Joins a link to its parent, as in URDF."""

    name: str
    type: Literal["fixed", "revolute", "continuous", "prismatic", "planar", "floating"]
    parent: str
    child: str
    origin: PoseLike = None
    """Of the child in the parent's frame, while the joint is at 0."""
    axis: ArrayLike = (0, 0, 1)
    lower: float = -math.inf
    upper: float = math.inf
    effort: float = math.inf
    """The most that its motor gives, in N m or N."""
    velocity: float = math.inf
    mimic: Mimic | None = None


@dataclass(frozen=True, eq=False)
class AttachedObject:
    """An object that a link carries. It becomes a link of this name."""

    name: str
    link: str
    shape: ShapeLike
    pose: PoseLike = None
    may_touch: Sequence[str] = ()
    """Links that it is not checked against, such as the fingers that hold it."""


class Robot:
    """A tree of links and joints. It is immutable, any thread may use it, and it pickles with its meshes.

    A state has a number for each of `variables`. Functions take one state, or an array of shape (..., variables).
    """

    __slots__ = ("_held", "_warnings")

    def __init__(
        self,
        links: Iterable[RobotLink],
        joints: Iterable[RobotJoint] = (),
        name: str = "",
        disabled_pairs: Iterable[tuple[str, str]] = (),
        attached: Iterable[AttachedObject] = (),
        base: Base = "fixed",
        pose: PoseLike = None,
    ) -> None:
        """`disabled_pairs` are links that are not checked against each other. `pose` is the root link's in the world.

        A planar `base` adds the variables base/x, base/y and base/yaw, and a floating one base/x, base/y, base/z,
        base/roll, base/pitch and base/yaw.
        """
        self._warnings: list[str] = []
        self._held = _native.Robot(
            name,
            [_link_fields(link) for link in _all_of(links, RobotLink, "links")],
            [_joint_fields(joint) for joint in _all_of(joints, RobotJoint, "joints")],
            as_list(disabled_pairs, "disabled_pairs"),
            [_attached_fields(one) for one in _all_of(attached, AttachedObject, "attached")],
            base,
            pose,
        )

    @classmethod
    def from_urdf(
        cls,
        path: Path,
        *,
        srdf: Path | None = None,
        packages: Path | Iterable[Path] = (),
        base: Base = "fixed",
        pose: PoseLike = None,
    ) -> Self:
        """Reads a URDF file and its collision meshes, and from `srdf` the pairs that are not checked.

        package://NAME/ is looked for in the file's parent folders, then under `packages`, ROS_PACKAGE_PATH and
        AMENT_PREFIX_PATH. What the files leave in doubt raises an `UncheckedWarning`.
        """
        folders = [packages] if isinstance(packages, str | PathLike) else as_list(packages, "packages")
        native, lines = _native.read_robot(path, srdf, folders, base, pose)
        for line in lines:
            warnings.warn(line, UncheckedWarning, stacklevel=2)
        return cls._holding(native, lines)

    @classmethod
    def _holding(cls, native: _native.Robot, lines: list[str]) -> Self:
        robot = object.__new__(cls)
        robot._held, robot._warnings = native, lines
        return robot

    @property
    def variables(self) -> list[str]:
        """The names of a state's numbers. Fixed and mimic joints have none."""
        return [name for name, _, _ in self._held.variables()]

    @property
    def limits(self) -> Floats:
        """The lower limits of the variables and then the upper, as two rows. Some may be infinite."""
        return np.array([limits for _, *limits in self._held.variables()]).reshape(-1, 2).T

    @property
    def link_names(self) -> list[str]:
        """Those of the links in their order, and then of the attached objects."""
        return self._held.link_names()

    @property
    def links(self) -> list[RobotLink]:
        """A copy of each link, to look at or to build another robot from."""
        links = [RobotLink(*fields) for fields in self._held.arguments()[1]]
        return [replace(one, shapes=[(wrap(s), Pose.of(pose)) for s, pose in one.shapes]) for one in links]  # type: ignore[arg-type]

    @property
    def joints(self) -> list[RobotJoint]:
        """A copy of each joint."""
        joints = [RobotJoint(*fields) for fields in self._held.arguments()[2]]
        return [replace(one, origin=Pose.of(one.origin), mimic=one.mimic and Mimic(*one.mimic)) for one in joints]

    @property
    def shapeless_links(self) -> list[str]:
        """The links that have no shape, and so can never be found to touch anything."""
        return self._held.shapeless_links()

    @property
    def checked_pairs(self) -> list[tuple[str, str]]:
        """The links that are checked against each other."""
        return self._held.checked_pairs()

    def link_poses(self, states: ArrayLike) -> Floats:
        """Forward kinematics: an array (..., links, 7) of poses in the world, in the order of `link_names`."""
        return self._held.link_poses(states)

    def jacobian(self, states: ArrayLike, link: str, point: ArrayLike = (0, 0, 0)) -> Floats:
        """An array (..., 6, variables): the velocity of the link's `point`, then its angular velocity, in the world."""
        return self._held.jacobian(states, link, point)

    def attach(
        self, name: str, link: str, shape: ShapeLike, pose: PoseLike = None, may_touch: Sequence[str] = ()
    ) -> Self:
        """This robot, carrying one more object. `AttachedObject` describes the arguments."""
        fields = _attached_fields(AttachedObject(name, link, shape, pose, may_touch))
        return self._holding(self._held.attach(fields), self._warnings)

    def detach(self, name: str) -> Self:
        """This robot, without the attached object of this name."""
        return self._holding(self._held.detach(name), self._warnings)

    def read_states(self, path: Path) -> Floats:
        """The rows of a CSV file whose first row names the variables, in any order."""
        return self._held.read_states(path)

    def __reduce__(self) -> tuple[Any, ...]:
        name, _, _, disabled, attached, base, pose = self._held.arguments()
        objects = [AttachedObject(own, link, wrap(shape), *rest) for own, link, shape, *rest in attached]
        arguments = (self.links, self.joints, name, disabled, objects, base, pose)
        return Robot, arguments, (None, {"_warnings": self._warnings})

    def __repr__(self) -> str:
        return f"<Robot: {len(self.link_names)} links, {len(self.variables)} variables>"


def _all_of(items: Iterable[T], kind: type[T], name: str) -> list[T]:
    listed = as_list(items, name)
    for item in listed:
        require(item, kind, f"each of {name}")
    return listed


def _link_fields(link: RobotLink) -> tuple[Any, ...]:
    try:
        shapes = [(held(shape), pose) for shape, pose in link.shapes]
    except TypeError:
        raise ValueError("a link's shapes must be pairs of a shape and its pose") from None
    return link.name, shapes, link.mass, link.centre_of_mass, link.inertia


def _joint_fields(joint: RobotJoint) -> tuple[Any, ...]:
    if joint.mimic is not None:
        require(joint.mimic, Mimic, "mimic")
    return tuple(vars(joint).values())


def _attached_fields(one: AttachedObject) -> tuple[Any, ...]:
    return one.name, one.link, held(one.shape), one.pose, one.may_touch
