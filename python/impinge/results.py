"""What the queries answer. Points and directions are in the world frame unless they are called local."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from .pose import Floats


class Feature(NamedTuple):
    """Which piece of a shape was met."""

    child: int | None
    """In a compound, an index into its `paths`."""
    triangle: int | None
    """In a mesh or a height field, the triangle as given; in a point cloud, the point."""


@dataclass(eq=False, slots=True)
class Contact:
    """How two shapes, A and B, meet. Always `point_a - point_b == depth * normal`, up to rounding."""

    feature_a: Feature
    feature_b: Feature
    kind: Literal["separated", "touching", "penetrating", "ray_hit"]
    depth: float
    """Positive when they overlap, zero when they touch, minus the gap otherwise."""
    lower: float
    """From `closest_points`, the true depth is proven to lie between `lower` and `upper`."""
    upper: float
    normal: Floats
    """Unit, from A to B: move B by `depth * normal` and they just touch."""
    point_a: Floats
    point_b: Floats
    local_a: Floats
    """`point_a` in A's own frame."""
    local_b: Floats
    id: int
    """Tells apart the points between two features, and stays the same while the same corners and edges meet."""
    ray_distance: float
    """For a ray hit, how far it is from the ray's origin."""
    ray_is_a: bool
    starts_inside: bool
    """The ray began in the solid."""

    @property
    def position(self) -> Floats:
        """Halfway between the two points."""
        return (self.point_a + self.point_b) / 2


@dataclass(eq=False, slots=True)
class RayHit:
    """Where a ray meets a shape."""

    feature: Feature
    distance: float
    point: Floats
    normal: Floats
    """Unit, out of the solid; on a surface with two sides, toward the ray."""
    starts_inside: bool
    """The origin is in the solid: `distance` is 0, and `normal` faces back along the ray."""


@dataclass(eq=False, slots=True)
class PointOnShape:
    """The point of a surface that is closest to another, which is `point + distance * normal`."""

    feature: Feature
    distance: float
    """Negative inside a solid."""
    point: Floats
    normal: Floats


@dataclass(eq=False, slots=True)
class CastHit:
    """When moving shapes first touch."""

    contact: Contact
    """How the two stand at `time`."""
    time: float
    """The share of the motion that is free, from 0 to 1. It is never past the first touch."""
    starts_overlapping: bool
    converged: bool
    """If false, the steps ran out: the motion is proven free up to `time`, and nothing is known beyond."""


@dataclass(eq=False, slots=True)
class MassProperties:
    """A solid of even density, in its own frame."""

    volume: float
    mass: float
    centre: Floats
    inertia: Floats
    """The 3x3 tensor about `centre`, in kg m²."""


def to_contact(raw: tuple[Any, ...]) -> Contact:
    return Contact(Feature(*raw[0]), Feature(*raw[1]), *raw[2:])


def to_ray_hit(raw: tuple[Any, ...]) -> RayHit:
    return RayHit(Feature(*raw[0]), *raw[1:])


def to_cast_hit(raw: tuple[Any, ...]) -> CastHit:
    return CastHit(to_contact(raw[0]), *raw[1:])
