import copy
import dataclasses
import pickle

import numpy as np
import pytest
from samples import every_shape, random_poses

import impinge
from impinge import BodyId, Box, HalfSpace, Sphere, World, vehicle
from impinge.world_types import Body, BodyOptions

CUBE = Box((0.5, 0.5, 0.5))


def not_the_second(a: BodyId, b: BodyId) -> bool:
    return 1 not in (a.index, b.index)


def test_the_typed_fields_of_a_body_are_those_of_the_library() -> None:
    world = World()
    native = set(world._held.body(world.add(CUBE)))
    assert {field.name for field in dataclasses.fields(Body)} == native
    assert set(BodyOptions.__annotations__) == native - {"shape", "pose"}


def test_a_box_falls_and_rests() -> None:
    world = World()
    ground, box = world.add(HalfSpace(), motion="static"), world.add(CUBE, (0, 0, 1), friction=0.8)
    (hit,) = world.step(steps=120)
    assert hit == ("begin", ground, box, False) and hit.normal == pytest.approx([0, 0, 1])
    assert hit.speed == pytest.approx(3.1, abs=0.1) and hit.impulse > 0
    assert world.pose(box).position == pytest.approx([0, 0, 0.5], abs=2e-3)
    (pair,) = world.contacts(box)
    assert (pair.a, pair.b, len(pair.contacts)) == (box, ground, 4) and sum(pair.normal_impulses) > 0
    body = world.body(box)
    assert (body.awake, body.friction, body.motion, type(body.shape)) == (False, 0.8, "dynamic", Box)
    world.add_impulse(box, (0, 0, 2 * world.mass_properties(box).mass))
    assert world.body(box).velocity == pytest.approx([0, 0, 2])


def test_a_stale_id_is_an_error() -> None:
    world = World()
    old = world.add(CUBE)
    world.remove(old)
    new = world.add(CUBE)
    assert (old in world, new in world, list(world), len(world)) == (False, True, [new], 1)
    with pytest.raises(ValueError):
        world.set_poses([new, old], [(1, 0, 0), (2, 0, 0)])
    assert world.poses().tolist() == [list(impinge.Pose())]
    with pytest.raises(ValueError, match="fricton"):
        world.set(new, fricton=1)  # type: ignore[call-arg]
    with pytest.raises(ValueError, match="dt"):
        world.step(-1)


def test_queries_see_the_bodies() -> None:
    world = World()
    near, far = world.add(CUBE, (2, 0, 0)), world.add(CUBE, (9, 0, 0), layers=2)
    world.set(far, pose=(4, 0, 0))
    hit = world.cast_ray((0, 0, 0), (1, 0, 0), mask=2)
    assert hit and (hit[0], hit[1].distance) == (far, 3.5)
    assert [body for body, _ in world.cast_ray_all((0, 0, 0), (1, 0, 0))] == [near, far]
    assert world.cast_rays((0, 0, 0), [(1, 0, 0), (0, 1, 0)], ignore=near).body.tolist() == [far.index, -1]
    cast = world.cast_shape(Sphere(0.5), None, (4, 0, 0))
    assert cast and cast[0] == near and cast[1].time == pytest.approx(0.25)
    assert world.overlapping(Sphere(0.6), (3, 0, 0)) == [near, far]
    nearest = world.nearest_body(Sphere(0), (6, 0, 0))
    assert nearest and nearest[0] == far and nearest[1].depth == pytest.approx(-1.5)


def test_a_pickled_world_continues_bit_for_bit() -> None:
    world = World()
    world.add(HalfSpace(), motion="static")
    solids = [shape for shape in every_shape() if not isinstance(shape, HalfSpace | impinge.HeightField)]
    for shape, pose in zip(solids, random_poses(1, len(solids)), strict=True):
        world.add(shape, pose + [0, 0, 3, 0, 0, 0, 0], mass=2)
    world.set_pair_filter(not_the_second)
    world.step(steps=50)
    world.remove(list(world)[3])
    twins = [world, pickle.loads(pickle.dumps(world)), copy.copy(world)]
    events = [twin.step(steps=30) for twin in twins]
    assert events[0] == events[1] == events[2] and world.poses()[1, 2] < -1
    assert len({twin.poses().tobytes() for twin in twins}) == 1


def test_a_filter_cannot_corrupt_the_world() -> None:
    world = World()
    a, b = world.add(CUBE), world.add(CUBE, (0.9, 0, 0))

    def meddle(first: BodyId, _: BodyId) -> bool:
        assert world.body(first).sensor is False
        world.remove(first)
        return True

    world.set_pair_filter(meddle)
    with pytest.raises(RuntimeError, match="in use"):
        world.update()
    world.set_pair_filter(not_the_second)
    world.update()
    assert world.contacts() == []
    world.set_pair_filter(None)
    assert world.update() == [("begin", a, b, False)] and world.pairs() == [(a, b)]


def test_jacobians_feed_the_solver() -> None:
    world = World()
    ball = world.add(Sphere(0.5), (0, 0, 0.5), velocity=(3.5, 0, -10), mass=2)
    (touch,) = world.find_ground_contacts()
    assert touch.body_j is None and world.find_contacts() == []
    assert world.point_jacobian(ball, touch.contact_point, (1, 0, 0)) == pytest.approx([1, 0, 0, 0, -0.5, 0])
    assert world.parting_speed(ball, None, touch.contact_point, touch.contact_normal) == -10
    constraints, inverse_mass = [world.contact_constraint([ball], touch)], world.inverse_mass_matrix([ball])
    start = [3.5, 0, -10, 0, 0, 0]
    solution = impinge.solve_contacts(constraints, inverse_mass, start)
    # It stops falling, and rolls at five sevenths of its speed.
    assert solution.converged and solution.velocity == pytest.approx([2.5, 0, 0, 0, 5, 0], abs=1e-6)
    by_function = impinge.solve_contacts(constraints, lambda impulse: inverse_mass @ impulse, start)
    np.testing.assert_allclose(by_function.impulses, solution.impulses, atol=1e-9)
    with pytest.raises(ValueError, match="one number for each"):
        impinge.solve_contacts(constraints, lambda impulse: impulse[:2], start)


def test_cars_are_parted_in_place() -> None:
    a, b = vehicle.Body((0, 0), forward_speed=30, lateral_speed=2), vehicle.Body((0, 1.6), forward_speed=20)
    contact = vehicle.between(a, b)
    assert contact and (contact.depth, contact.closing_speed) == pytest.approx((0.2, 2))
    assert vehicle.is_touching_any(a, [a, b]) and not vehicle.is_touching_any(a, [a])
    field = copy.deepcopy([a, b])
    assert vehicle.resolve_all(field).contacts == [(0, 1, contact)]
    assert vehicle.resolve_pair(a, b) == contact
    assert (a.lateral_speed, b.lateral_speed, a.forward_speed) == (1, 1, 30) == (*(c.lateral_speed for c in field), 30)
    assert b.position[1] - a.position[1] == pytest.approx(1.8)
    vehicle.coast(b, 0.5)
    assert vehicle.discs(b)[0][0] == pytest.approx(11.1) and vehicle.velocity(b) == (20, 1)
    with pytest.raises(ValueError, match="radius"):
        vehicle.between(a, b, vehicle.Shape(radius=0))
