"""Checks both sides' clashes against the peer's own meshes, with no code of either.

A hard clash of ours comes with a point. Where both meshes are closed, that point must be inside both, or the clash is
wrong. If it is inside and well clear of both surfaces, the overlap is certain, and the peer is wrong not to list it.

A pair that only the peer lists is searched for a point of one mesh that is well inside the other. If there is one, we
missed a clash. Each test allows 1.5 mm, by which the two sides' meshes of a curve may differ.
"""

from pathlib import Path
from typing import Any

import numpy as np
from clash_job import TOLERANCE
from numpy.typing import NDArray

Key = tuple[str, str]  # a file's name and a GlobalId
Triangles = NDArray[np.float64]  # by triangle, corner and axis

# The peer's meshes of curves may be this far from ours.
MESHING_ERROR = 0.0015
WITNESSES_OF_A_MESH = 40


def dots(a: NDArray[np.float64], b: NDArray[np.float64]) -> NDArray[np.float64]:
    products: NDArray[np.float64] = np.einsum("...i,...i->...", a, b)
    return products


def winding_number(around: Triangles) -> float:
    """Of the origin, from the solid angle of each triangle."""
    a, b, c = around.swapaxes(0, 1)
    la, lb, lc = np.linalg.norm(around, axis=2).T
    below = la * lb * lc + dots(a, b) * lc + dots(b, c) * la + dots(c, a) * lb
    return float(np.arctan2(dots(a, np.cross(b, c)), below).sum() / (2 * np.pi))


def distance(around: Triangles) -> float:
    """From the origin to the nearest triangle."""
    edges = np.roll(around, -1, axis=1) - around
    along = np.clip(-dots(around, edges) / np.maximum(dots(edges, edges), 1e-300), 0, 1)
    to_edges = np.linalg.norm(around + along[..., None] * edges, axis=2).min()
    normals = np.cross(edges[:, 0], edges[:, 1])
    over_face = (dots(np.cross(around, edges), normals[:, None]) > 0).all(axis=1)
    to_faces = np.abs(dots(around[over_face, 0], normals[over_face])) / np.linalg.norm(normals[over_face], axis=1)
    return float(to_faces.min(initial=to_edges))


def depth_inside(triangles: Triangles, point: list[float]) -> float | None:
    """Negative outside. A winding number that is not whole shows that the mesh is open, and gives None."""
    around = triangles - np.array(point)
    winding = winding_number(around)
    if len(around) == 0 or abs(winding - round(winding)) > 1e-4:
        return None
    return distance(around) * (1 if round(winding) else -1)


def proven_depth(first: Triangles, second: Triangles) -> float:
    """How far a corner, an edge's middle or a face's middle of either is inside the other. The overlap is as deep."""
    deepest = 0.0
    for own, other in ((first, second), (second, first)):
        middles = (own + np.roll(own, 1, axis=1)) / 2
        points = np.unique(np.concatenate([own.reshape(-1, 3), middles.reshape(-1, 3), own.mean(axis=1)]), axis=0)
        room = np.minimum(points - other.min(axis=(0, 1)), other.max(axis=(0, 1)) - points).min(axis=1)
        points = points[room > TOLERANCE]
        for point in points[:: max(1, len(points) // WITNESSES_OF_A_MESH)]:
            deepest = max(deepest, depth_inside(other, point.tolist()) or 0)
    return deepest


def judge(ours: list[dict[str, Any]], theirs: set[frozenset[Key]], meshes: dict[Key, Triangles]) -> dict[str, object]:
    listed: set[frozenset[Key]] = set()
    checked = wrong = certain = 0
    farthest_outside = 0.0
    their_misses: list[float] = []
    for clash in ours:
        pair = frozenset((Path(clash[side]["file"]).name, clash[side]["id"]) for side in "ab")
        if clash["status"] != "hard" or len(pair) < 2 or not pair <= meshes.keys():
            continue
        listed.add(pair)
        first, second = (depth_inside(meshes[key], clash["point"]) for key in pair)
        if first is None or second is None:
            continue
        checked += 1
        # An enclosed service's point is in that service, and in the other one's bore.
        is_enclosed = clash["relation"] == "enclosed"
        wrong += sum(depth >= -MESHING_ERROR for depth in (first, second)) != (1 if is_enclosed else 2)
        farthest_outside = max(farthest_outside, -(max if is_enclosed else min)(first, second))
        if min(first, second) > TOLERANCE:
            certain += 1
            if pair not in theirs:
                their_misses.append(min(first, second))
    depths = [proven_depth(*(meshes[key] for key in pair)) for pair in theirs - listed if len(pair) == 2]
    our_misses = sum(depth > TOLERANCE + MESHING_ERROR for depth in depths)
    notes = {
        "clashes": len(theirs),
        "clashes that we do not list": len(depths),
        "of which we missed": our_misses,
        "the deepest of those, at least (mm)": 1000 * max(depths, default=0),
        "our point farthest outside its meshes (mm)": 1000 * farthest_outside,
    }
    # A pair that we rightly leave out may be as deep as the tolerance.
    our_worst = max(farthest_outside, max(depths, default=0) - TOLERANCE)
    return {
        "checked": certain,
        "wrong": len(their_misses),
        "worst_error": max(their_misses, default=0),
        "notes": notes,
        "other_side": {"checked": checked + len(depths), "wrong": wrong + our_misses, "worst_error": our_worst},
    }
