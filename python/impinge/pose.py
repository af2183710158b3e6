"""Where a shape stands, and how it moves."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Any, Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arguments import as_floats, as_number, as_vectors

Floats: TypeAlias = NDArray[np.float64]

PoseLike: TypeAlias = ArrayLike | None
"""A `Pose`, a position, a position followed by a quaternion, a rigid 4x4 matrix, or None for the origin."""


class Pose(tuple[float, ...]):
    """A turn, then a move. It is the tuple (x, y, z, qx, qy, qz, qw), so a list of poses makes an (n, 7) array."""

    __slots__ = ()

    def __new__(cls, position: ArrayLike = (0, 0, 0), rotation: ArrayLike = (0, 0, 0, 1)) -> Self:
        """`rotation` is a quaternion x, y, z, w of any length but zero."""
        move, turn = as_floats(position, "position"), as_floats(rotation, "rotation")
        if move.shape != (3,) or turn.shape != (4,):
            raise ValueError("a pose needs a position of three numbers and a quaternion of four")
        return cls.of(move.tolist() + turn.tolist())

    @classmethod
    def of(cls, pose: PoseLike) -> Self:
        """From anything that stands for a pose, such as a 4x4 matrix."""
        return tuple.__new__(cls, _native.pose(pose))

    @classmethod
    def from_axis_angle(cls, axis: ArrayLike, radians: float, position: ArrayLike = (0, 0, 0)) -> Self:
        """A right-handed turn about `axis`, then a move."""
        direction, half = as_floats(axis, "axis"), as_number(radians, "radians") / 2
        if direction.shape != (3,) or not 0 < math.hypot(*direction) < math.inf:
            raise ValueError("axis must be three finite numbers, not all zero")
        return cls(position, [*(direction / math.hypot(*direction) * math.sin(half)), math.cos(half)])

    @property
    def position(self) -> Floats:
        """Where the local origin is, in the world."""
        return np.array(self[:3])

    @property
    def rotation(self) -> Floats:
        """The unit quaternion x, y, z, w."""
        return np.array(self[3:])

    @property
    def matrix(self) -> Floats:
        """The 4x4 matrix that takes local points, as columns, to the world."""
        matrix = np.eye(4)
        matrix[:3, :3] = _native.axes(self).T
        matrix[:3, 3] = self[:3]
        return matrix

    def inverse(self) -> Pose:
        """The pose that takes world points to local ones."""
        return Pose.of(_native.invert(self))

    def to_world(self, points: ArrayLike) -> Floats:
        """Takes a local point, or an array of them, to the world."""
        return as_vectors(points, "points") @ _native.axes(self) + self.position

    def __matmul__(self, child: PoseLike) -> Pose:
        """The world pose of a child, given in this pose's frame."""
        return Pose.of(_native.compose(self, child))

    def __reduce__(self) -> tuple[Any, ...]:
        return Pose, (self[:3], self[3:])

    def __repr__(self) -> str:
        return f"Pose({self[:3]}, {self[3:]})"


@dataclass(frozen=True, eq=False)
class Motion:
    """A steady move and turn, over a time that runs from 0 to 1."""

    start: PoseLike = None
    translation: ArrayLike = (0, 0, 0)
    """Of the pivot, in the world frame."""
    rotation: ArrayLike = (0, 0, 0)
    """The world axis times the angle in radians, which may be more than a turn."""
    pivot: ArrayLike = (0, 0, 0)
    """The point that it turns about, in the shape's own frame."""

    @classmethod
    def between(cls, start: PoseLike, end: PoseLike) -> Self:
        """From one pose to another by the shorter turn, about the shape's origin."""
        return cls(Pose.of(start), *_native.motion_between(start, end))

    def at(self, time: float) -> Pose:
        """The pose at a time from 0 to 1."""
        return Pose.of(_native.motion_at(self, time))
