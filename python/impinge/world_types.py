"""The plain values that a `World` takes and gives."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal, NamedTuple, TypedDict

from numpy.typing import ArrayLike

from .pose import Floats, Pose
from .results import Contact
from .shapes import Shape


class BodyId(NamedTuple):
    """Names a body. Once the body is removed, using it is an error: it never names another."""

    index: int  # type: ignore[assignment]
    """Small, and unique among the living bodies, so it can index an array of your own."""
    generation: int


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
