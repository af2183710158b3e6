import math
import pickle
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pytest

import impinge
from impinge import Obstacle, Robot, RobotChecker, RobotJoint, RobotLink, Sphere


def pointer(**options: Any) -> Robot:
    """A ball of 0.1 m on a slide, 1 m from an axis."""
    links = [RobotLink("base"), RobotLink("bar"), RobotLink("tip", [(Sphere(0.1), None)], mass=2)]
    reach = RobotJoint("reach", "prismatic", "bar", "tip", (1, 0, 0), (1, 0, 0), lower=0, upper=0.5)
    return Robot(links, [RobotJoint("turn", "continuous", "base", "bar"), reach], **options)


POST = Obstacle("post", Sphere(0.1), (0, 1, 0))


def test_kinematics_keep_the_leading_shape() -> None:
    robot = pointer(pose=(0, 0, 2))
    assert (robot.variables, robot.shapeless_links) == (["turn", "reach"], ["base", "bar"])
    np.testing.assert_array_equal(robot.limits, [[-np.inf, 0], [np.inf, 0.5]])
    np.testing.assert_allclose(robot.link_poses([math.pi / 2, 0.5])[2, :3], (0, 1.5, 2), atol=1e-15)
    np.testing.assert_allclose(
        robot.jacobian([0, 0.5], "tip", (1, 0, 0)).T, [[0, 2.5, 0, 0, 0, 1], [1.0, 0, 0, 0, 0, 0]]
    )
    assert robot.link_poses(np.zeros((4, 5, 2))).shape == (4, 5, 3, 7)
    assert robot.jacobian(np.zeros((0, 2)), "tip").shape == (0, 6, 2)
    assert pointer(base="planar").variables[:3] == ["base/x", "base/y", "base/yaw"]


def test_states_agree_with_a_closed_form() -> None:
    checker = RobotChecker(pointer(), POST)
    angles = np.linspace(-3, 3, 600).reshape(20, 30)
    states = np.stack([angles, 0 * angles], axis=-1)
    apart = np.hypot(np.cos(angles), np.sin(angles) - 1)
    found = checker.distances(states)
    np.testing.assert_allclose(found.distance, apart - 0.2, atol=1e-12)
    np.testing.assert_allclose(found.gradient[..., 0], -np.cos(angles) / apart, atol=1e-9)
    np.testing.assert_array_equal(checker.is_free(states, 0.05), apart > 0.25)
    assert (found.a[3, 4], found.b[3, 4]) == ("tip", "post")
    far = checker.distances([0, 0], cutoff=0.1)
    assert [far.distance, far.a] == [math.inf, None]
    assert checker.is_free([0, 0]) and not checker.is_free([math.pi / 2, 0])


def test_motions_broadcast_and_paths_are_reported(tmp_path: Path) -> None:
    checker = RobotChecker(pointer(), POST)
    found = checker.check_motions([0, 0], [[-3, 0], [3, 0]])
    assert (list(found.verdict), list(found.free), list(found.b)) == (["free", "hit"], [True, False], [None, "post"])
    assert found.time[1] == pytest.approx((math.pi / 2 - 2 * math.asin(0.1)) / 3, abs=1e-5)
    assert checker.check_motions([0, 0], [3, 0], budget=1).verdict == "unknown"
    with pytest.raises(ValueError, match="use its `free`"):
        bool(found)

    path = np.array([[0, 0], [0, 0.4], [3, 0.4], [1, 0]])
    assert list(checker.check_path(path).free) == [True, True, False]
    with pytest.raises(ValueError, match="one path"):
        checker.report_path([path, path])
    report = checker.report_path(path)
    assert str(report) == "2 of 3 segments proven free"
    assert report.to_dict()["segments"][2]["b"] == "post"
    report.write(tmp_path / "path.html", tmp_path / "path.json")
    assert checker.report_states([[0, 0.7]]).to_dict()["warnings"][0].startswith('"reach" is 0.7')


def test_surroundings_may_be_worlds_shapes_and_models(plant_room: list[str]) -> None:
    world = impinge.World()
    world.add(Sphere(0.1), (0, 1, 0))
    checker = RobotChecker(pointer(), world, impinge.HalfSpace(offset=-0.5))
    assert list(checker.distances([[1.5, 0], [-1.0, 0]]).b) == ["body 0", "obstacle 1"]
    assert impinge.obstacles_of(world, ignore=world) == []

    column = next(one for one in impinge.inspect(plant_room[0]).elements if one.type == "IfcColumn")
    middle = (np.array(column.min) + column.max) / 2
    found = RobotChecker(pointer(pose=middle - (1, 0, 0)), *plant_room).distances([0, 0])
    assert found.distance < 0 and column.id in found.b


def test_a_pickle_gives_the_same_bits(project: Path) -> None:
    folder = project / "examples/robot"
    arm = Robot.from_urdf(folder / "arm.urdf", srdf=folder / "arm.srdf", pose=(0.1, 0, 0.01, 0, 0, 0.3, 1))
    tray = impinge.Mesh(
        [(0, 0, 0), (0.3, 0, 0), (0, 0.3, 0), (0, 0, 0.1)], [(0, 2, 1), (0, 1, 3), (0, 3, 2), (1, 2, 3)]
    )
    laden = arm.attach("tray", "hand", tray, (0, 0, 0.1), ["left_finger", "right_finger"])
    checker = RobotChecker(laden, folder / "cell.json")
    copy = pickle.loads(pickle.dumps(checker))
    states = np.random.default_rng(1).uniform(arm.limits[0], arm.limits[1], (200, 7))
    ours, theirs = checker.distances(states), copy.distances(states, threads=1)
    assert "tray" in ours.a
    for name, values in vars(ours).items():
        np.testing.assert_array_equal(getattr(theirs, name), values)
    assert copy.robot.detach("tray").checked_pairs == arm.checked_pairs
    assert copy.robot.joints[-1].mimic == impinge.Mimic("grip")


def test_a_report_has_the_warnings_of_the_files(project: Path, tmp_path: Path) -> None:
    srdf = tmp_path / "arm.srdf"
    srdf.write_text('<robot name="arm"><disable_collisions link1="hand" link2="tail"/></robot>')
    with pytest.warns(impinge.UncheckedWarning, match="tail"):
        arm = Robot.from_urdf(project / "examples/robot/arm.urdf", srdf=srdf)
    checker = pickle.loads(pickle.dumps(RobotChecker(pickle.loads(pickle.dumps(arm.attach("cup", "hand", Sphere(1)))))))
    assert "tail" in checker.report_states([np.zeros(7)]).to_dict()["warnings"][0]


def test_a_robot_in_a_world_follows_its_motors_and_pickles(project: Path) -> None:
    world = impinge.World()
    arm = impinge.RobotBodies(world, Robot.from_urdf(project / "examples/robot/arm.urdf"), np.full(7, 0.01))
    target = [0.5, 0.7, 1.3, 0.2, 1.1, -0.4, 0.03]
    arm.drive(target, 1)
    copy = pickle.loads(pickle.dumps(arm))
    for each in world, copy.world:
        each.step(1 / 60, steps=90)
    np.testing.assert_allclose(arm.state(), target, atol=1e-3)
    np.testing.assert_array_equal(copy.state(), arm.state())
    assert world.joint_reading(arm.joint("grip_right")).position == pytest.approx(0.03, abs=1e-4)
    np.testing.assert_allclose(world.pose(arm.body("hand"))[:3], arm.robot.link_poses(target)[6, :3], atol=1e-3)
    arm.remove()
    assert (len(world), arm.guessed) == (0, [])


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: pointer().link_poses([0, 0, 0]), r"shape \(\.\.\., 2\)"),
        (lambda: pointer().jacobian([0, 0], "top"), 'no link "top"'),
        (lambda: pointer().attach("cup", "tip", Sphere(1), may_touch="bar"), "list of names"),
        (lambda: pointer(disabled_pairs=[("tip",)]), "two names"),
        (lambda: Robot([RobotLink("a", [Sphere(1)])]), "pairs of a shape"),  # type: ignore[list-item]
        (lambda: RobotChecker(pointer()).is_free([[0.0, 0], [0, math.nan]]), 'state 1: "reach"'),
        (lambda: RobotChecker(pointer()).check_path([0, 0]), "two states"),
        (lambda: RobotChecker(Robot([RobotLink("bare")])), "nothing to check"),
    ],
)
def test_bad_input_is_named(call: Callable[[], object], words: str) -> None:
    with pytest.raises(ValueError, match=words):
        call()


def test_the_contact_solver_gives_derivatives() -> None:
    def slopes(depth: float) -> impinge.ContactDerivatives:
        contact = impinge.ContactConstraint((0, 1), [(1, 0)], depth, friction=0.5)
        found = impinge.solve_contacts([contact], np.eye(2), (3, -1), dt=0.1, derivatives=True).derivatives
        assert found
        return found

    sliding = slopes(0.1)
    assert sliding.by_velocity and sliding.by_depth and sliding.by_friction and sliding.by_depth.impulses is not None
    np.testing.assert_allclose(sliding.by_velocity.velocity, [[1, 0.5], [0.0, 0]])
    np.testing.assert_allclose(sliding.by_friction.velocity, [[-1.2], [0.0]])
    np.testing.assert_allclose(sliding.by_depth.impulses, [[[2], [-1], [0]]])
    assert slopes(0).by_depth is None and "depth" in slopes(0).why_not
