import pickle
import signal
import subprocess
import sys
import threading
from collections.abc import Callable

import numpy as np
import pytest
import trimesh
from samples import Cuboid, every_shape, random_poses

import impinge
from impinge import Box, Pose, Sphere, batch

BOX = Box((0.5, 0.6, 0.7))


def test_links_against_a_cell_match_single_calls() -> None:
    links, poses = every_shape(), random_poses(1, 6, len(every_shape()))
    found = batch.closest_points(links, poses, BOX, (0.1, 0, 0))
    touching = batch.intersects(links, poses, BOX, (0.1, 0, 0))
    assert found.normal.shape == (6, len(links), 3) and touching.any() and not touching.all()
    for row, column in np.ndindex(touching.shape):
        one = impinge.closest_points(links[column], poses[row, column], BOX, (0.1, 0, 0))
        assert found.depth[row, column] == pytest.approx(one.depth, abs=1e-6)
        assert touching[row, column] == (one.depth >= 0)
    np.testing.assert_allclose(found.point_a - found.point_b, found.depth[..., None] * found.normal, atol=1e-9)
    np.testing.assert_array_equal(pickle.loads(pickle.dumps(found)).point_a, found.point_a)


def test_layouts_and_threads_change_nothing() -> None:
    poses = random_poses(2, 500)
    expected = batch.closest_points(BOX, poses, BOX, None, threads=1).depth
    np.testing.assert_array_equal(batch.closest_points(BOX, poses, BOX, None, threads=3).depth, expected)
    np.testing.assert_array_equal(
        batch.closest_points(BOX, np.asfortranarray(poses)[::-2], BOX, None).depth, expected[::-2]
    )
    matrices = np.array([Pose.of(pose).matrix for pose in poses]).reshape(5, 10, 10, 4, 4)
    np.testing.assert_allclose(batch.closest_points(BOX, matrices, BOX, None).depth.ravel(), expected, atol=1e-9)


def test_broadcasting_gives_every_pair() -> None:
    centres = random_poses(3, 9)[:, :3]
    depth = batch.closest_points(Sphere(1), centres[:, None], Sphere(1), centres[:4]).depth
    np.testing.assert_allclose(depth, 2 - np.linalg.norm(centres[:, None] - centres[:4], axis=-1), atol=1e-12)
    assert batch.intersects(BOX, np.empty((0, 7)), BOX, None).shape == (0,)
    assert batch.intersects(BOX, None, BOX, None).shape == ()
    one = np.array([[[9.0, 0, 0]]])
    one.flags.writeable = False
    assert batch.intersects(BOX, one, BOX, [(0, 0, 0), (9, 0, 0)]).tolist() == [[False, True]]


def test_rays_and_points() -> None:
    slab = Cuboid((-1, -1, 1), (1, 1, 2))
    hits = batch.cast_ray([(0.2, 0.1, 0), (5, 0, 0), (0, 0, 1.5), (0, 0, -9)], (0, 0, 1), slab, length=[5, 5, 5, 5])
    assert hits.hit.tolist() == [True, False, True, False]
    assert hits.starts_inside.tolist() == [False, False, True, False]
    assert hits.distance.tolist() == [1, np.inf, 0, np.inf] and hits.triangle[0] in (0, 1) and hits.triangle[1] == -1
    points = random_poses(4, 50)[:, :3]
    np.testing.assert_allclose(batch.closest_point(points, Sphere(1)).distance, np.linalg.norm(points, axis=1) - 1)


def test_the_first_bad_item_is_named() -> None:
    poses = random_poses(5, 5000)
    poses[[1234, 4000], 0] = np.nan
    with pytest.raises(ValueError, match="item 1234 "):
        batch.intersects(BOX, poses, BOX, None)
    with pytest.raises(ValueError, match="item 1 .*scaling"):
        batch.closest_points(BOX, [np.eye(4), np.diag([2, 1, 1, 1])], BOX, None)
    with pytest.raises(ValueError, match="broadcast"):
        batch.intersects([BOX, BOX], poses, BOX, None)
    with pytest.raises(ValueError, match="poses_b"):
        batch.intersects(BOX, None, BOX, poses[:, :5])


def endless_batch() -> object:
    ball = impinge.Mesh(trimesh.creation.icosphere(3))
    return batch.intersects(ball, random_poses(6, 20_000, 1), ball, random_poses(7, 20_000))


def endless_steps() -> object:
    world = impinge.World()
    world.add(BOX)
    return world.step(steps=10**15, gravity=(0, 0, 0))


def endless_solve() -> object:
    # No velocity is both above 1 and below -1.
    walls = [impinge.ContactConstraint([side], penetration_depth=1) for side in (1, -1)]
    return impinge.solve_contacts(walls, [[1]], [0], max_iterations=2**32 - 1)


@pytest.mark.parametrize("call", [endless_batch, endless_steps, endless_solve])
def test_ctrl_c_stops_a_long_call(call: Callable[[], object]) -> None:
    # The timer can fire only if the call has released the GIL.
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    timer = threading.Timer(0.5, signal.raise_signal, [signal.SIGINT])
    timer.start()
    try:
        with pytest.raises(KeyboardInterrupt):
            call()
    finally:
        timer.cancel()
        signal.signal(signal.SIGINT, before)
    assert batch.intersects(BOX, None, BOX, None)


def test_the_interpreter_exits_while_daemon_threads_are_in_calls() -> None:
    script = """
import threading, time, impinge
def ask():
    while True:
        impinge.intersects(impinge.Sphere(1), None, impinge.Sphere(1), None)
for _ in range(4):
    threading.Thread(target=ask, daemon=True).start()
time.sleep(0.1)
"""
    assert subprocess.run([sys.executable, "-c", script], timeout=60).returncode == 0
