"""Many queries in one call, on all cores and with the GIL released.

Poses are arrays whose last axes are 7 (a position and a quaternion), 3 (a position) or 4 x 4 (a matrix). The axes
before those broadcast against each other as in NumPy, and give the results their shape. A list of shapes runs along the
last of them: the links of a robot go with poses of shape (configurations, links, 4, 4).

`threads` limits the threads; no result depends on it. One bad item refuses the whole batch, and the error gives its
index in the flattened results. Ctrl-C stops a call.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arguments import as_floats, as_vectors
from .pose import Floats, PoseLike
from .shapes import ShapeLike, held

__all__ = [
    "Contacts", "RayHits", "PointsOnShape", "cast_ray", "closest_point", "closest_points", "intersects",
    "pairs_closest_points", "pairs_intersect",
]  # fmt: skip

Shapes: TypeAlias = ShapeLike | Sequence[ShapeLike]
Indices: TypeAlias = NDArray[np.int32]

_ORIGIN = np.array([0.0, 0, 0, 0, 0, 0, 1])


@dataclass(frozen=True, eq=False)
class Contacts:
    """The fields of `impinge.Contact`, each as an array. An index that does not apply is -1."""

    depth: Floats
    lower: Floats
    upper: Floats
    normal: Floats
    point_a: Floats
    point_b: Floats
    child_a: Indices
    triangle_a: Indices
    child_b: Indices
    triangle_b: Indices


@dataclass(frozen=True, eq=False)
class RayHits:
    """The fields of `impinge.RayHit`, each as an array. A miss has an infinite distance."""

    hit: NDArray[np.bool_]
    starts_inside: NDArray[np.bool_]
    distance: Floats
    point: Floats
    normal: Floats
    child: Indices
    triangle: Indices
    body: Indices
    """From a world, the `index` of the body that was hit; otherwise -1."""


@dataclass(frozen=True, eq=False)
class PointsOnShape:
    """The fields of `impinge.PointOnShape`, each as an array."""

    distance: Floats
    point: Floats
    normal: Floats
    child: Indices
    triangle: Indices


def intersects(
    a: Shapes, poses_a: PoseLike, b: Shapes, poses_b: PoseLike, *, margin: float = 0, threads: int | None = None
) -> NDArray[np.bool_]:
    """Whether the gap of each pair is at most `margin`."""
    size, sides = _two_sides(a, poses_a, b, poses_b)
    return _native.batch_intersects(*sides, margin, threads).reshape(size)


def closest_points(
    a: Shapes,
    poses_a: PoseLike,
    b: Shapes,
    poses_b: PoseLike,
    *,
    budget: int = 0,
    cutoff: float = math.inf,
    threads: int | None = None,
) -> Contacts:
    """The contact of each pair, as `impinge.closest_points` gives it."""
    size, sides = _two_sides(a, poses_a, b, poses_b)
    return _contacts(_native.batch_closest_points(*sides, budget, cutoff, threads).reshape(size))


def pairs_intersect(
    shapes: Sequence[ShapeLike], poses: PoseLike, pairs: ArrayLike, *, margin: float = 0, threads: int | None = None
) -> NDArray[np.bool_]:
    """`intersects` for a list of pairs, each two indices into `shapes`. The pairs run along the result's last axis."""
    size, sides = _listed_sides(shapes, poses, pairs)
    return _native.batch_intersects(*sides, margin, threads).reshape(size)


def pairs_closest_points(
    shapes: Sequence[ShapeLike],
    poses: PoseLike,
    pairs: ArrayLike,
    *,
    budget: int = 0,
    cutoff: float = math.inf,
    threads: int | None = None,
) -> Contacts:
    """`closest_points` for a list of pairs, as in `pairs_intersect`."""
    size, sides = _listed_sides(shapes, poses, pairs)
    return _contacts(_native.batch_closest_points(*sides, budget, cutoff, threads).reshape(size))


def cast_ray(
    origins: ArrayLike,
    directions: ArrayLike,
    shape: Shapes,
    poses: PoseLike = None,
    *,
    length: ArrayLike = math.inf,
    threads: int | None = None,
) -> RayHits:
    """The closest hit of each ray. For rays against a whole world, see `World.cast_rays`."""
    size, (starts, ways, reaches, places) = _grids([*_rays(origins, directions, length), _poses(poses, "poses")], shape)
    return _ray_hits(_native.batch_cast_ray(starts, ways, reaches, _shapes(shape), places, threads).reshape(size))


def closest_point(
    points: ArrayLike, shape: Shapes, poses: PoseLike = None, *, threads: int | None = None
) -> PointsOnShape:
    """The closest point of the surface to each point, with the signed distance."""
    size, (given, places) = _grids([as_vectors(points, "points"), _poses(poses, "poses")], shape)
    records = _native.batch_closest_point(given, _shapes(shape), places, threads).reshape(size)
    return PointsOnShape(*[records[name] for name in PointsOnShape.__match_args__])


_Sides: TypeAlias = tuple[tuple[int, ...], tuple[object, ...]]
"""The shape of the results; and for A and then B, the shapes, the poses and which of their columns to take."""


def _two_sides(a: Shapes, poses_a: PoseLike, b: Shapes, poses_b: PoseLike) -> _Sides:
    size, (first, second) = _grids([_poses(poses_a, "poses_a"), _poses(poses_b, "poses_b")], a, b)
    return size, (_shapes(a), first, None, _shapes(b), second, None)


def _listed_sides(shapes: Sequence[ShapeLike], poses: PoseLike, pairs: ArrayLike) -> _Sides:
    if not isinstance(shapes, Sequence):
        raise ValueError("shapes must be a list")
    listed = as_floats(pairs, "pairs")
    listed = listed.reshape(0, 2) if listed.size == 0 else listed
    if listed.shape[1:] != (2,) or not np.all((listed >= 0) & (listed < len(shapes)) & (listed == np.floor(listed))):
        raise ValueError(f"pairs must have the shape (n, 2), and hold indices into the {len(shapes)} shapes")
    size, (grid,) = _grids([_poses(poses, "poses")], shapes)
    of_a, of_b = listed.astype(np.int64).T.tolist()
    natives = _shapes(shapes)
    return (*size[:-1], len(listed)), (natives, grid, of_a, natives, grid, of_b)


def _contacts(records: NDArray[Any]) -> Contacts:
    return Contacts(*[records[name] for name in Contacts.__match_args__])


def _shapes(shapes: Shapes) -> list[_native.Shape]:
    return [held(shape) for shape in shapes] if isinstance(shapes, Sequence) else [held(shapes)]


def _poses(poses: PoseLike, name: str) -> Floats:
    array = _ORIGIN if poses is None else as_floats(poses, name)
    if array.shape[-2:] == (4, 4):
        return array.reshape(*array.shape[:-2], 16)
    if array.shape[-1:] not in ((3,), (7,)):
        raise ValueError(f"{name} must have the shape (..., 7), (..., 3) or (..., 4, 4), not {array.shape}")
    return array


def _rays(origins: ArrayLike, directions: ArrayLike, length: ArrayLike) -> list[Floats]:
    return [
        as_vectors(origins, "origins"),
        as_vectors(directions, "directions"),
        as_floats(length, "length")[..., None],
    ]


def _ray_hits(records: NDArray[Any]) -> RayHits:
    return RayHits(*[records[name] for name in RayHits.__match_args__])


def _grids(arrays: list[Floats], *shapes: Shapes) -> tuple[tuple[int, ...], list[Floats]]:
    """The shape of the results, and each array as a view of shape (rows, columns, width)."""
    sizes = [array.shape[:-1] for array in arrays] + [(len(one),) for one in shapes if isinstance(one, Sequence)]
    distinct = set(sizes) - {()}
    try:
        size = distinct.pop() if len(distinct) == 1 else np.broadcast_shapes(*distinct)
    except ValueError:
        raise ValueError(f"the arguments hold {', '.join(map(str, sizes))} items, which do not broadcast") from None
    grid = (math.prod(size[:-1]), size[-1] if size else 1)
    return size, [_spread(array, size, grid) for array in arrays]


def _spread(array: Floats, size: tuple[int, ...], grid: tuple[int, int]) -> Floats:
    """Broadcasts `array` to `size`, and lays it out on `grid`. The usual two cases go round NumPy's slow broadcast."""
    width = array.shape[-1]
    if not (array.flags.c_contiguous and array.flags.aligned):
        array = array.copy()
    if array.size == width:
        return np.ndarray((*grid, width), array.dtype, array, strides=(0, 0, array.itemsize))
    if array.shape[:-1] != size:
        array = np.broadcast_to(array, (*size, width))
    return array.reshape(*grid, width)
