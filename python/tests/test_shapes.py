"""Scales, point clouds, triangles, and the queries that planners use."""

import pickle

import numpy as np
import pytest
from samples import Cuboid, every_shape, random_poses

import impinge


def test_scales_share_their_mesh_in_a_pickle() -> None:
    field = impinge.HeightField(np.zeros((100, 100)))
    sizes = [field.scaled(n).scaled((1, 2, 1)) for n in range(2, 21)]
    saved = pickle.dumps(sizes)
    assert len(saved) < 1.2 * len(pickle.dumps(field))
    last = pickle.loads(saved)[-1]
    assert isinstance(last, impinge.Scaled) and isinstance(last.shape, impinge.HeightField)
    assert last.bounds()[1].tolist() == [99 * 20, 99 * 40, 0]


def test_a_primitive_at_a_scale_is_a_primitive() -> None:
    assert repr(impinge.Sphere(1).scaled((1, 2, 3))) == "Ellipsoid([1.0, 2.0, 3.0])"
    with pytest.raises(ValueError, match="a capsule needs the same scale"):
        impinge.Capsule(1, 1).scaled((1, 1, 2))


def test_every_shape_gives_triangles_within_its_bounds() -> None:
    for shape in every_shape():
        vertices, faces = shape.triangles(segments=8)
        low, high = shape.bounds()
        assert np.all((vertices[faces] >= low - 1e-12) & (vertices[faces] <= high + 1e-12))
        assert (len(faces) == 0) == isinstance(shape, impinge.Ray)


def test_a_point_cloud_names_its_nearest_point() -> None:
    points = np.random.default_rng(1).uniform(-1, 1, (5000, 3))
    distances = np.linalg.norm(points - (3, 0, 0), axis=1)
    found = impinge.closest_point((3, 0, 0), pickle.loads(pickle.dumps(impinge.PointCloud(points, 0.01))))
    assert found.feature.triangle == distances.argmin()
    assert found.distance == pytest.approx(distances.min() - 0.01)


def test_a_child_keeps_its_material_in_a_pickle() -> None:
    ball = impinge.Sphere(1)
    both = pickle.loads(pickle.dumps(impinge.Compound([(ball, None), (ball, None, impinge.Material(friction=0))])))
    assert both.materials == [impinge.Material(), impinge.Material(0, None)]
    with pytest.raises(ValueError, match="child 0: restitution: must be from 0 to 1"):
        impinge.Compound([(ball, None, impinge.Material(restitution=2))])


def test_a_list_of_pairs_gives_the_single_answers() -> None:
    shapes = [impinge.Sphere(0.3), impinge.Box((0.2, 0.3, 0.4)), impinge.Mesh(Cuboid((0, 0, 0), (0.2, 0.2, 0.2)))]
    poses, pairs = random_poses(2, 30, 3), [(2, 0), (0, 1)]
    near = impinge.batch.pairs_intersect(shapes, poses, pairs, margin=1)
    depths = impinge.batch.pairs_closest_points(shapes, poses, pairs, cutoff=1).depth
    assert 0 < near.sum() < near.size and np.array_equal(near, np.isfinite(depths))
    for row, column in np.ndindex(30, 2):
        a, b = pairs[column]
        pair = (shapes[a], poses[row, a], shapes[b], poses[row, b])
        assert near[row, column] == impinge.intersects(*pair, margin=1)
        assert depths[row, column] == impinge.closest_points(*pair, cutoff=1).depth
    assert impinge.batch.pairs_intersect(shapes, poses, []).shape == (30, 0)
    with pytest.raises(ValueError, match="indices into the 3 shapes"):
        impinge.batch.pairs_intersect(shapes, poses, [(0, 3)])


def test_a_cast_from_the_floor_lists_what_is_ahead() -> None:
    world = impinge.World()
    world.add(impinge.HalfSpace(), motion="static")
    far, near = (world.add(impinge.Box((1, 1, 1)), (x, 0, 1), motion="static") for x in (9, 5))
    hits = world.cast_shape_all(impinge.Sphere(0.5), (0, 0, 0.499), (10, 0, 0))
    assert [(body, round(hit.time, 6)) for body, hit in hits] == [(near, 0.35), (far, 0.75)]
