"""A robot of example-robot-data in Pinocchio, with the pairs that Impinge checks."""

import sys
from collections.abc import Iterable
from itertools import combinations
from pathlib import Path
from typing import Any

import coal
import numpy as np
import pinocchio as pin
from numpy.typing import NDArray

Floats = NDArray[np.float64]
SHARE = Path(sys.prefix, "share")
ROBOTS = SHARE / "example-robot-data/robots"


def load(urdf: str, srdf: str, boxes: Iterable[Floats]) -> tuple[Any, Any]:
    """The model and its geometry. Each box is a centre and then half extents."""
    model = pin.buildModelFromUrdf(str(ROBOTS / urdf))
    geometry = pin.buildGeomFromUrdf(model, str(ROBOTS / urdf), pin.COLLISION, package_dirs=[str(SHARE)])
    joints = [shape.parentJoint for shape in geometry.geometryObjects]
    for (i, a), (j, b) in combinations(enumerate(joints), 2):
        if a != b and model.parents[a] != b and model.parents[b] != a:
            geometry.addCollisionPair(pin.CollisionPair(i, j))
    pin.removeCollisionPairs(model, geometry, str(ROBOTS / srdf))
    for n, box in enumerate(boxes):
        shape = pin.GeometryObject(f"box{n}", 0, 0, pin.SE3(np.eye(3), box[:3]), coal.Box(*(2 * box[3:])))
        added = geometry.addGeometryObject(shape)
        for i, joint in enumerate(joints):
            if joint != 0:
                geometry.addCollisionPair(pin.CollisionPair(i, added))
    return model, geometry


def is_buried(model: Any, geometry: Any, q: Floats) -> bool:
    """Whether a point of one shape of a pair is inside the other's mesh. Pinocchio sees only a mesh's surface."""
    placed = geometry.createData()
    pin.updateGeometryPlacements(model, model.createData(), geometry, placed, q)
    for pair in geometry.collisionPairs:
        for i, j in (pair.first, pair.second), (pair.second, pair.first):
            outer, inner = geometry.geometryObjects[i].geometry, geometry.geometryObjects[j].geometry
            point = inner.vertex(0) if hasattr(inner, "vertex") else np.zeros(3)
            if hasattr(outer, "vertex") and winding(outer, placed.oMg[i].actInv(placed.oMg[j].act(point))) > 0.5:
                return True
    return False


def winding(mesh: Any, point: Floats) -> float:
    """How often the mesh wraps round the point, by the solid angles of its triangles."""
    corners = np.array([[mesh.tri_indices(n)[k] for n in range(mesh.num_tris)] for k in range(3)])
    rays = mesh.vertices()[corners] - point
    a, b, c = rays / np.linalg.norm(rays, axis=2, keepdims=True)
    angles = np.arctan2((a * np.cross(b, c)).sum(axis=1), 1 + (a * b + b * c + c * a).sum(axis=1))
    return float(abs(angles.sum()) / (2 * np.pi))
