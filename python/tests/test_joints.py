import dataclasses
import pickle

import numpy as np
import pytest

import impinge
from impinge import Box, HalfSpace, Motor, Sphere, Spring, World
from impinge.joints import Joint, JointOptions

CUBE = Box((0.5, 0.5, 0.5))


def test_the_typed_fields_of_a_joint_are_those_of_the_library():
    world = World()
    native = set(
        impinge._native.get_joint(world._held, (world.add_joint("fixed", None, world.add(CUBE), (0, 0, 0)).index, 0))
    )
    assert {field.name for field in dataclasses.fields(Joint)} == native
    assert set(JointOptions.__annotations__) == native - {"type", "a", "b", "anchor"}


def test_a_door_is_driven_read_and_pickled():
    world = World()
    leaf = world.add(Box((0.5, 0.02, 1)), (0.5, 0, 1), mass=30)
    door = world.add_joint("hinge", None, leaf, (0, 0, 1), limits=(0, 1.5), spring=Spring(9, 1))
    world.set_joint(door, motor=Motor(position=1.2, max_force=100))
    world.step(steps=20)
    twin = pickle.loads(pickle.dumps(world))
    for each in (world, twin):
        each.step(steps=100)
    reading = world.joint_reading(door)
    assert reading.position == pytest.approx(1.2, abs=1e-4) and reading.force[2] == pytest.approx(30 * 9.81, rel=1e-3)
    assert twin.joint_reading(door).position == reading.position
    joint = world.joint(door)
    assert (joint.a, joint.b, joint.limits, joint.motor, joint.spring) == (
        None,
        leaf,
        (0, 1.5),
        (0, 1.2, 100),
        (9, 1, 0),
    )
    assert world.joints(leaf) == [door] and door in world
    world.remove(leaf)
    assert door not in world and world.joints() == []


def test_a_break_in_any_step_of_a_call_is_told():
    world = World()
    lamp = world.add(Sphere(0.1), mass=2)
    cord = world.add_joint("distance", None, lamp, (0, 0, 1), anchor_b=(0, 0, 0), limits=(0, 2), break_force=50)
    world.step(steps=60)
    (event,) = world.broken_joints()
    assert (event.joint, event.a, event.b) == (cord, None, lamp) and event.force[2] > 50
    assert world.joint(cord).broken


@pytest.mark.parametrize(
    ("options", "cause"),
    [({"axis": (0, 0, 0)}, "axis"), ({"limits": (1, 0)}, "limits"), ({"limits": 1}, "limits"), ({"motor": 3}, "Motor"),
     ({"cone": 1}, "cone"), ({"colour": 1}, "colour")],
)  # fmt: skip
def test_a_bad_joint_is_refused(options, cause):
    world = World()
    body = world.add(CUBE)
    with pytest.raises(ValueError, match=cause):
        world.add_joint("hinge", None, body, (0, 0, 0), **options)
    assert world.joints() == []
    with pytest.raises(ValueError, match="JointId"):
        world.remove_joint(body)
    with pytest.raises(ValueError, match="anchor"):
        world.set_joint(world.add_joint("hinge", None, body, (0, 0, 0)), anchor=(1, 0, 0))


def test_the_settings_of_a_body_come_back():
    world = World()
    floor = impinge.Mesh([(0, 0, 0), (1, 0, 0), (0, 1, 0)], [(0, 1, 2)])
    belt = world.add(
        floor,
        motion="kinematic",
        surface_velocity=(1, 0, 0),
        triangle_materials=impinge.TriangleMaterials([(0.2, 0.1)], [0]),
    )
    body = world.add(
        CUBE, (0, 0, 5), inertia=(1, 2, 2), centre_of_mass=(0.1, 0, 0), lock=["z", "rx"], velocity=(1, 1, 1)
    )
    world.move_to(belt, (0, 1, 0))
    world.step()
    world = pickle.loads(pickle.dumps(world))
    assert world.pose(belt).position.tolist() == [0, 1, 0] and world.moved() == []
    assert world.body(belt).triangle_materials.materials.tolist() == [[0.2, 0.1]]
    assert world.body(body).lock == ("z", "rx") and np.array_equal(world.body(body).inertia, np.diag([1, 2, 2]))
    assert world.velocity(body)[0].tolist() == [1, 1, 0] and world.velocities().shape == (2, 6)
    with pytest.raises(ValueError, match="impossible"):
        world.set(body, inertia=(1, 1, 3))
    with pytest.raises(ValueError, match="lock"):
        world.set(body, lock="xz")


def test_a_hook_refuses_contacts_and_what_it_raises_comes_out():
    world = World()
    world.add(HalfSpace(), motion="static", user_data=1)
    ghost, crate = (world.add(CUBE, (x, 0, 0.5), user_data=x) for x in (2, 4))

    def let_the_ghost_through(edit):
        edit.enabled = edit.b != ghost and world.body(edit.b).user_data == edit.user_data_b

    events = world.step(steps=30, hook=let_the_ghost_through)
    assert {(event.user_data_a, event.user_data_b) for event in events} == {(1, 2), (1, 4)}
    assert world.pose(ghost).position[2] < 0 and world.pose(crate).position[2] == pytest.approx(0.5, abs=1e-3)
    assert ghost in world.moved()
    with pytest.raises(RuntimeError, match="cannot change"):
        world.step(hook=lambda edit: world.remove(edit.b))
    with pytest.raises(ValueError, match="friction"):
        world.step(hook=lambda edit: setattr(edit, "friction", -1))
    world.step()


def test_a_world_rolls_back_and_is_drawn():
    world = World()
    world.add(HalfSpace(), motion="static")
    crate = world.add(CUBE, (0, 0, 1), angular_velocity=(1, 2, 3))
    then = world.snapshot()
    world.step(steps=40)
    first = world.poses()
    world.remove(crate)
    world.roll_back(then)
    world.step(steps=40)
    assert np.array_equal(world.poses(), first)
    drawing = world.draw(contacts=False)
    assert drawing.lines[drawing.kinds == "awake"].shape == (12, 2, 3)
    assert set(drawing.bodies[drawing.kinds == "awake"]) == {crate.index}
    with pytest.raises(ValueError, match="snapshot"):
        world.roll_back(first)
