from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

import impinge

CORNERS = [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]]


class Cuboid:
    """Stands for another library's mesh."""

    def __init__(self, low: ArrayLike, high: ArrayLike) -> None:
        self.vertices = np.where([[i >> k & 1 for k in range(3)] for i in range(8)], high, low)
        quads = [(0, 2, 3, 1), (4, 5, 7, 6), (0, 1, 5, 4), (2, 6, 7, 3), (0, 4, 6, 2), (1, 3, 7, 5)]
        self.faces = [face for a, b, c, d in quads for face in ((a, b, c), (a, c, d))]


def every_shape() -> list[impinge.Shape]:
    return [
        impinge.Sphere(0.5),
        impinge.Box((0.2, 0.3, 0.4)),
        impinge.Ellipsoid((0.2, 0.3, 0.4)),
        impinge.Capsule(0.2, 0.4),
        impinge.Cylinder(0.2, 0.4),
        impinge.Cone(0.2, 0.4),
        impinge.Triangle(CORNERS[1:]),
        impinge.ConvexHull(CORNERS),
        impinge.HalfSpace((0, 1, 1), 0.1),
        impinge.Ray((0, 0, 0), (1, 0, 0), 2),
        impinge.HeightField([[0, 0.1, 0], [0.2, 0, 0.1]], 0.5, 0.7, holes=[1], thickness=1),
        impinge.Mesh(Cuboid((0, 0, 0), (0.5, 0.6, 0.7))),
        impinge.Mesh(Cuboid((0, 0, 0), (1, 1, 1))).scaled((0.5, -0.6, 0.7)),
        impinge.PointCloud(CORNERS, 0.2),
        impinge.Compound([(impinge.Sphere(0.2), (0, 0, 1)), (impinge.Compound([(impinge.Sphere(0.3), None)]), None)]),
    ]


def random_poses(seed: int, *size: int) -> NDArray[Any]:
    return np.random.default_rng(seed).normal(size=(*size, 7))
