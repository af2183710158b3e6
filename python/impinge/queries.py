"""Queries on one pair of shapes. For many poses or rays at once, see `impinge.batch`."""

import math

from numpy.typing import ArrayLike

from . import _native
from .pose import Motion, PoseLike
from .results import CastHit, Contact, Feature, PointOnShape, RayHit, to_cast_hit, to_contact, to_ray_hit
from .shapes import ShapeLike, held


def intersects(a: ShapeLike, pose_a: PoseLike, b: ShapeLike, pose_b: PoseLike, *, margin: float = 0) -> bool:
    """Whether the gap between the two is at most `margin`, so touching counts. It stops as soon as it knows."""
    return _native.intersects(held(a), pose_a, held(b), pose_b, margin)


def closest_points(
    a: ShapeLike, pose_a: PoseLike, b: ShapeLike, pose_b: PoseLike, *, budget: int = 0, cutoff: float = math.inf
) -> Contact:
    """One contact, whether the two are apart, touching or overlapping.

    For an overlap, `depth` is the length of the shortest translation that separates the whole shapes, convex or not.
    `budget` is the work allowed for a non-convex depth, and 0 the default; less gives wider bounds, never wrong ones.
    A gap wider than `cutoff` is not measured, which is far quicker: `depth` is then minus infinity.
    """
    return to_contact(_native.closest_points(held(a), pose_a, held(b), pose_b, budget, cutoff))


def contacts(a: ShapeLike, pose_a: PoseLike, b: ShapeLike, pose_b: PoseLike, *, margin: float = 0) -> list[Contact]:
    """All contacts whose gap is at most `margin`. Each patch is a run of one to four points with one normal."""
    return [to_contact(raw) for raw in _native.contacts(held(a), pose_a, held(b), pose_b, margin)]


def cast_shape(
    a: ShapeLike, pose_a: PoseLike, translation: ArrayLike, b: ShapeLike, pose_b: PoseLike
) -> CastHit | None:
    """Moves A by `translation` while B stands still. None if they never touch."""
    raw = _native.cast_shape(held(a), pose_a, translation, held(b), pose_b)
    return to_cast_hit(raw) if raw else None


def time_of_impact(a: ShapeLike, motion_a: Motion, b: ShapeLike, motion_b: Motion) -> CastHit | None:
    """When two shapes that both move and turn first touch. None if they never do."""
    if not (isinstance(motion_a, Motion) and isinstance(motion_b, Motion)):
        raise ValueError("each shape needs a Motion; Motion(pose) is one that stands still")
    raw = _native.time_of_impact(held(a), motion_a, held(b), motion_b)
    return to_cast_hit(raw) if raw else None


def cast_ray(
    origin: ArrayLike,
    direction: ArrayLike,
    shape: ShapeLike,
    pose: PoseLike = None,
    *,
    length: float = math.inf,
    any_hit: bool = False,
) -> RayHit | None:
    """The closest hit, or with `any_hit` whichever is found first. None for a miss."""
    raw = _native.cast_ray(origin, direction, length, held(shape), pose, any_hit)
    return to_ray_hit(raw) if raw else None


def cast_ray_all(
    origin: ArrayLike, direction: ArrayLike, shape: ShapeLike, pose: PoseLike = None, *, length: float = math.inf
) -> list[RayHit]:
    """Every place where the ray enters a solid or crosses a surface, nearest first."""
    return [to_ray_hit(raw) for raw in _native.cast_ray_all(origin, direction, length, held(shape), pose)]


def closest_point(point: ArrayLike, shape: ShapeLike, pose: PoseLike = None) -> PointOnShape:
    """The point of the shape's surface that is closest to `point`, from outside or inside."""
    raw = _native.closest_point(point, held(shape), pose)
    return PointOnShape(Feature(*raw[0]), *raw[1:])
