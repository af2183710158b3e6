"""The plain values that a `World` takes and gives."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias, TypedDict

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .pose import Floats, Pose, PoseLike
from .results import Contact, Feature
from .shapes import Shape

AxisLock: TypeAlias = Literal["x", "y", "z", "rx", "ry", "rz"]


class BodyId(NamedTuple):
    """Names a body. Once the body is removed, using it is an error: it never names another."""

    index: int  # type: ignore[assignment]
    """Small, and unique among the living bodies, so it can index an array of your own."""
    generation: int


class TriangleMaterials(NamedTuple):
    """A material for each triangle of a mesh or a height field."""

    materials: ArrayLike
    """Rows of a friction and a restitution."""
    indices: ArrayLike
    """For each triangle, its row."""


class BodyOptions(TypedDict, total=False):
    """The keywords of `World.add` and `World.set`. `Body` says what each means."""

    motion: Literal["static", "kinematic", "dynamic"]
    sensor: bool
    nearest_hit_only: bool
    layers: int
    mask: int
    awake: bool
    can_sleep: bool
    velocity: ArrayLike
    angular_velocity: ArrayLike
    mass: float | None
    density: float
    friction: float
    restitution: float
    linear_damping: float
    angular_damping: float
    gravity_scale: float
    user_data: int
    centre_of_mass: ArrayLike | None
    inertia: ArrayLike | None
    lock: Iterable[AxisLock]
    rolling_resistance: float
    surface_velocity: ArrayLike
    triangle_materials: TriangleMaterials | None
    target: PoseLike


@dataclass(frozen=True, eq=False)
class Body:
    """A copy of a body as it is now. Change the body itself with `World.set`."""

    shape: Shape
    pose: Pose
    motion: Literal["static", "kinematic", "dynamic"]
    """A kinematic body is moved by you or by its velocity, and never pushed. The default is dynamic."""
    sensor: bool
    """It reports contacts, and neither pushes nor is pushed. A `Ray` always acts so."""
    nearest_hit_only: bool
    """A ray reports only the first body in its way."""
    layers: int
    """Two bodies are tested only if each one's `layers` share a bit with the other's `mask`."""
    mask: int
    awake: bool
    can_sleep: bool
    velocity: Floats
    """In the world frame, of the centre of mass."""
    angular_velocity: Floats
    mass: float | None
    """In kilograms. If None, it is `density` (by default 1000) times the volume."""
    density: float
    friction: float
    """By default 0.5. A pair takes the geometric mean."""
    restitution: float
    """From 0, the default, to 1. A pair takes the larger."""
    linear_damping: float
    angular_damping: float
    gravity_scale: float
    user_data: int
    centre_of_mass: Floats | None = None
    """In the body's frame. If None, it is the shape's."""
    inertia: Floats | None = None
    """About the centre of mass, in the body's frame. It may be given as three principal moments."""
    lock: tuple[AxisLock, ...] = ()
    """The motions that it cannot make, in the world's axes."""
    rolling_resistance: float = 0
    """A length: rolling is resisted by a torque of this times the normal force. A pair takes the larger."""
    surface_velocity: Floats | tuple[float, float, float] = (0, 0, 0)
    """In the body's frame: its surface drags things along, as a conveyor does."""
    triangle_materials: TriangleMaterials | None = None
    target: Pose | None = None
    """Where a kinematic body goes during the next step, and then stays."""


class _Change(NamedTuple):
    change: Literal["begin", "end"]
    a: BodyId
    b: BodyId
    sensor: bool
    """`b` is a sensor or a ray."""


class ContactEvent(_Change):
    """Two bodies began or ceased to touch. In an end event, either may have been removed.

    It is the tuple `(change, a, b, sensor)`. The attributes below tell of a begin, and are zero in an end.
    """

    point: Floats
    """Where they met, in the world frame."""
    normal: Floats
    """Unit, from `a` to `b`."""
    speed: float
    """At which they closed along the normal, in m/s."""
    impulse: float
    """Along the normal in that step, with any bounce, in N s."""
    user_data_a: int = 0
    """That of `a`, in an end too."""
    user_data_b: int = 0


@dataclass(eq=False, slots=True)
class ContactEdit:
    """A patch of contact that is about to be solved. A hook may change the fields from `enabled` on."""

    a: BodyId
    b: BodyId
    """Always dynamic."""
    user_data_a: int
    user_data_b: int
    feature_a: Feature
    feature_b: Feature
    point: Floats
    """The deepest, in the world frame."""
    normal: Floats
    """Unit, from `a` to `b`."""
    depth: float
    """Negative if they are only near."""
    speed: float
    """At which they close there."""
    enabled: bool
    """False lets the two pass through each other here."""
    friction: float
    restitution: float
    rolling_resistance: float
    surface_velocity: Floats
    """At which friction drags `b` over `a`."""


DRAWN_KINDS = ("static", "kinematic", "awake", "asleep", "sensor", "box", "contact", "joint")


class Drawing(NamedTuple):
    """A world as n lines."""

    lines: Floats
    """(n, 2, 3): the ends of each, in the world frame."""
    kinds: NDArray[np.str_]
    """What each is part of: "static", "kinematic", "awake", "asleep", "sensor", "box", "contact" or "joint"."""
    bodies: NDArray[np.uint32]
    """The index of its body."""


@dataclass(frozen=True, eq=False)
class BodyContacts:
    """Where two bodies touch."""

    a: BodyId
    b: BodyId
    sensor: bool
    contacts: list[Contact]
    ages: list[int]
    """For each contact, how many updates have carried it over."""
    normal_impulses: list[float]
    """For each contact, what the solver last left on it, in N s."""


class QueryOptions(TypedDict, total=False):
    """Which bodies a query on the whole world sees."""

    mask: int
    """Those whose `layers` share a bit with this."""
    sensors: bool
    """Sensors too."""
    ignore: BodyId | None
    """Not this one, such as the body that asks."""
