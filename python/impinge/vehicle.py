"""Car-to-car contact in a plane, for racing games.

A knock moves a car and changes its lateral speed. It never changes a heading or a forward speed.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias

from numpy.typing import ArrayLike

from . import _native
from ._arguments import as_floats, as_list, as_number, require
from .pose import Floats

Point: TypeAlias = tuple[float, float]


@dataclass
class Body:
    """A car. `coast` and the functions that resolve contacts change it in place."""

    position: Point = (0, 0)
    heading: float = 0
    """Radians, anticlockwise from +x."""
    forward_speed: float = 0
    lateral_speed: float = 0
    """Positive to the car's left."""
    mass: float | None = None
    """Kilograms; 1000 if it is None."""
    shape: Shape | None = None
    """Its own, in place of the one that a function is given."""


class Shape(NamedTuple):
    """Two discs, one `half_length` ahead of the position and one as far behind it."""

    radius: float = 0.9
    half_length: float = 1.1


class Contact(NamedTuple):
    """How two cars, a and b, overlap, before anything is moved."""

    point: Point
    normal: Point
    """Unit, from a to b."""
    depth: float
    closing_speed: float
    """Negative if they are already parting."""


class FieldContact(NamedTuple):
    """A contact between the cars at two indices."""

    a: int
    b: int
    contact: Contact


class FieldResult(NamedTuple):
    """What `resolve_all` did."""

    contacts: list[FieldContact]
    """One for each pair that was acted on, as it was at first."""
    remaining_depth: float
    """The deepest overlap that is left. It is below a millionth of the radius unless the passes ran out."""


class BarrierContact(NamedTuple):
    """A contact of the car at an index, as a, with the segment that starts at a point of a barrier."""

    car: int
    barrier: int
    segment: int
    contact: Contact


class TrackResult(NamedTuple):
    """What `advance` did."""

    contacts: list[FieldContact]
    remaining_depth: float
    barrier_contacts: list[BarrierContact]


class Barriers:
    """The walls of a track: polylines, each an (n, 2) array, that never move and count as infinitely heavy."""

    def __init__(self, polylines: Iterable[ArrayLike] = ()) -> None:
        self._polylines = [as_floats(line, "a barrier").copy() for line in as_list(polylines, "polylines")]
        self._held = _native.Barriers(self._polylines)

    @property
    def polylines(self) -> list[Floats]:
        """A copy of them."""
        return [line.copy() for line in self._polylines]

    def __reduce__(self) -> tuple[Any, ...]:
        return Barriers, (self._polylines,)


_CAR = Shape()
_NO_BARRIERS = Barriers()


def velocity(body: Body) -> Point:
    """In the plane's own axes."""
    return _native.car_velocity(body)


def coast(body: Body, dt: float) -> None:
    """Moves the car at its velocity for `dt` seconds."""
    _native.car_coast(body, dt)


def discs(body: Body, shape: Shape = _CAR) -> tuple[Point, Point]:
    """The centres of the front disc and the rear one."""
    return _native.car_discs(body, shape)


def between(a: Body, b: Body, shape: Shape = _CAR) -> Contact | None:
    """The deepest overlap of the two cars' discs, if there is one."""
    raw = _native.cars_between(a, b, shape)
    return Contact(*raw) if raw else None


def is_touching_any(car: Body, field: Iterable[Body], shape: Shape = _CAR) -> bool:
    """Whether `car` overlaps any other of `field`, which it may be in."""
    return _native.car_touches(car, [other for other in as_list(field, "field") if other is not car], shape)


def resolve_pair(a: Body, b: Body, shape: Shape = _CAR, restitution: float = 0) -> Contact | None:
    """Undoes the overlap that `between` finds, and returns it."""
    if a is b:
        raise ValueError("a car cannot be parted from itself")
    raw = _native.cars_resolve_pair(a, b, shape, restitution)
    return Contact(*raw) if raw else None


def resolve_all(
    field: Iterable[Body], shape: Shape = _CAR, restitution: float = 0, max_passes: int = 100
) -> FieldResult:
    """Separates a whole field. The order of the cars changes no result."""
    return FieldResult(*_separate(field, shape, restitution, max_passes, _NO_BARRIERS, None)[:2])


def advance(
    field: Iterable[Body],
    dt: float,
    shape: Shape = _CAR,
    restitution: float = 0,
    max_passes: int = 100,
    barriers: Barriers = _NO_BARRIERS,
) -> TrackResult:
    """Moves a field on by `dt` seconds and separates it. No car passes through another, or crosses a barrier.

    If you move the cars yourself, a `dt` of 0 only separates them.
    """
    require(barriers, Barriers, "barriers")
    return _separate(field, shape, restitution, max_passes, barriers, as_number(dt, "dt") or None)


def _separate(
    field: Iterable[Body], shape: Shape, restitution: float, max_passes: int, barriers: Barriers, dt: float | None
) -> TrackResult:
    cars = tuple(as_list(field, "field"))
    if len(set(map(id, cars))) < len(cars):
        raise ValueError("a car is in the field twice")
    pairs, remaining, walls = _native.cars_resolve_all(cars, shape, restitution, max_passes, barriers._held, dt)
    return TrackResult(
        [FieldContact(a, b, Contact(*raw)) for a, b, raw in pairs],
        remaining,
        [BarrierContact(car, barrier, segment, Contact(*raw)) for car, barrier, segment, raw in walls],
    )
