import math
import pickle
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pytest
import trimesh
from samples import CORNERS, Cuboid, every_shape

import impinge
from impinge import Box, Motion, Pose, Sphere

BOX, BALL = Box((1, 1, 1)), Sphere(0.5)


def test_depth_and_normal() -> None:
    contact = impinge.closest_points(BOX, None, BALL, (1.4, 0, 0))
    assert contact.kind == "penetrating" and contact.depth == pytest.approx(0.1)
    assert contact.lower <= contact.depth <= contact.upper
    assert [*contact.normal, *contact.point_a, *contact.local_b] == pytest.approx([1, 0, 0, 1, 0, 0, -0.5, 0, 0])
    assert pickle.loads(pickle.dumps(contact)).depth == contact.depth
    assert impinge.intersects(BOX, None, BALL, (1.4, 0, 0)) and not impinge.intersects(BOX, None, BALL, (1.6, 0, 0))


def test_every_form_of_a_pose_means_the_same() -> None:
    pose = Pose.from_axis_angle((0, 0, 2), math.pi / 2, (1, 2, 3))
    matrix = np.array([[0, -1, 0, 1], [1, 0, 0, 2], [0, 0, 1, 3], [0, 0, 0, 1]])
    np.testing.assert_allclose(pose.matrix, matrix, atol=1e-15)
    np.testing.assert_allclose(pose.to_world([1, 0, 0]), [1, 3, 3])
    np.testing.assert_allclose(pose @ pose.inverse(), Pose(), atol=1e-15)
    assert pickle.loads(pickle.dumps(pose)) == pose
    assert all(Pose.from_axis_angle((0, 0, size), math.pi / 2, (1, 2, 3)) == pose for size in (1e-200, 1e200))
    for form in (pose, list(pose), np.array(pose), matrix, np.asfortranarray(matrix, dtype=np.float32)):
        assert impinge.closest_points(Box((2, 0.1, 0.1)), form, BALL, (1, 5, 3)).depth == pytest.approx(-0.5)


def test_a_trimesh_is_a_solid() -> None:
    ring = trimesh.creation.annulus(r_min=1, r_max=2, height=1, sections=8)
    assert impinge.closest_points(ring, None, BALL, None).depth == pytest.approx(0.5 - math.cos(math.pi / 8))
    assert impinge.Mesh(ring).volume == pytest.approx(ring.volume)


def test_booleans_and_files(tmp_path: Path) -> None:
    cube, corner = impinge.Mesh(Cuboid((0, 0, 0), (2, 2, 2))), Cuboid((1, 1, 1), (3, 3, 3))
    left, shared = cube.subtract(corner), cube.intersect(corner)
    assert left and shared and (left.volume, shared.volume) == pytest.approx((7, 1))
    assert cube.subtract(cube) is None
    (tmp_path / "one.obj").write_text("v 0 0 0\nv 1000 0 0\nv 0 1000 0\nf 1 2 3\n")
    sheet = impinge.Mesh.load(tmp_path / "one.obj", unit=0.001)
    assert (sheet.kind, sheet.volume) == ("surface", None) and sheet.vertices.max() == 1
    with pytest.raises(FileNotFoundError, match="none.obj"):
        impinge.Mesh.load(tmp_path / "none.obj")


def test_manifold_and_mass() -> None:
    contacts = impinge.contacts(impinge.HalfSpace(), None, BOX, (0, 0, 0.99))
    assert [contact.depth for contact in contacts] == pytest.approx([0.01] * 4)
    assert impinge.contacts(impinge.HalfSpace(), None, BOX, (0, 0, 1.5)) == []
    np.testing.assert_allclose(BOX.mass_properties(3).inertia, 16 * np.eye(3))
    np.testing.assert_allclose(BALL.bounds((1, 0, 0)), [[0.5, -0.5, -0.5], [1.5, 0.5, 0.5]])


def test_rays_and_points() -> None:
    pair = impinge.Compound([(BALL, (2, 0, 0)), (BALL, (4, 0, 0))])
    hit = impinge.cast_ray((0, 0, 0), (2, 0, 0), pair)
    assert hit and hit.distance == pytest.approx(1.5) and pair.paths[hit.feature.child or 0] == (0,)
    assert [one.feature.child for one in impinge.cast_ray_all((5, 0, 0), (-1, 0, 0), pair)] == [1, 0]
    assert impinge.cast_ray((0, 0, 0), (1, 0, 0), pair, length=1) is None
    assert impinge.closest_point((0.75, 0, 0), BOX).distance == pytest.approx(-0.25)


def test_casts() -> None:
    hit = impinge.cast_shape(BALL, (5, 0, 0), (-10, 0, 0), BOX, None)
    assert hit and hit.time == pytest.approx(0.35) and not hit.starts_overlapping
    assert impinge.cast_shape(BALL, (5, 0, 0), (0, 1, 0), BOX, None) is None
    swing = Motion.between(None, Pose.from_axis_angle((0, 0, 1), math.pi / 2))
    hit = impinge.time_of_impact(impinge.Triangle([[0, 0, 0], [3, 0, 0], [3, 0, 0]]), swing, BALL, Motion((0, 1, 0)))
    assert hit and hit.time == pytest.approx(2 / 3, abs=1e-6)
    np.testing.assert_allclose(swing.at(1).to_world((1, 0, 0)), (0, 1, 0), atol=1e-12)


@pytest.mark.parametrize("shape", every_shape(), ids=lambda shape: type(shape).__name__)
def test_a_pickled_shape_answers_alike(shape: impinge.Shape) -> None:
    copy = pickle.loads(pickle.dumps(shape))
    assert type(copy) is type(shape) and repr(copy) == repr(shape)
    first, second = (impinge.closest_points(one, None, BALL, (0.6, 0.3, 0.4)) for one in (shape, copy))
    assert first.depth == second.depth and first.point_a.tolist() == second.point_a.tolist()


WRONG: Any = "wrong"
REFUSED: list[tuple[Callable[[], object], str]] = [
    (lambda: Sphere(-1), "radius"),
    (lambda: Sphere(math.nan), "radius"),
    (lambda: Sphere(WRONG), "radius"),
    (lambda: Box((1, 1)), "half_extents"),
    (lambda: impinge.ConvexHull([]), "point"),
    (lambda: impinge.Mesh(CORNERS), "faces"),
    (lambda: impinge.Mesh(CORNERS, [[0, 1, 4]]), "4"),
    (lambda: impinge.Mesh(CORNERS, [[0, 1, -1]]), "negative"),
    (lambda: impinge.Mesh(CORNERS, [[0, 1, 2, 3]]), "faces"),
    (lambda: impinge.HeightField([1, 2, 3]), "heights"),
    (lambda: impinge.Compound([WRONG]), "unpack"),
    (lambda: Pose((0, 0, 0), (0, 0, 0, 0)), "rotation|quaternion"),
    (lambda: impinge.intersects(WRONG, None, BALL, None), "shape"),
    (lambda: impinge.intersects(BOX, np.diag([2, 2, 2, 1]), BALL, None), "pose_a.*scaling"),
    (lambda: impinge.intersects(BOX, None, BALL, np.diag([1, 1, -1, 1])), "pose_b.*mirror"),
    (lambda: impinge.intersects(BOX, np.eye(3), BALL, None), "4x4"),
    (lambda: impinge.intersects(BOX, (math.inf, 0, 0), BALL, None), "pose_a"),
    (lambda: impinge.intersects(impinge.HalfSpace(), None, impinge.HalfSpace(), None), "half"),
    (lambda: impinge.closest_points(BOX, None, BALL, None, budget=-1), "budget"),
    (lambda: impinge.cast_ray((0, 0, 0), (0, 0, 0), BOX), "direction"),
    (lambda: Pose.from_axis_angle((0, 0, 1), WRONG), "radians"),
    (lambda: impinge.World().poses(WRONG), "BodyId"),
    (lambda: impinge.World().contact_constraint([], WRONG), "collision"),
    (lambda: impinge.vehicle.velocity(WRONG), "car"),
    (lambda: impinge.clash(Cuboid((0, 0, 0), (1, 1, 1)), exclude_types=[WRONG]), "pairs"),
    (lambda: impinge.Triangle(CORNERS[1:]).mass_properties(), "volume"),
]


@pytest.mark.parametrize(("call", "cause"), REFUSED)
def test_bad_input_names_its_cause(call: Callable[[], object], cause: str) -> None:
    with pytest.raises(ValueError, match=cause):
        call()
