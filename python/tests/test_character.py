"""The character, and cars on a track."""

import pickle

import numpy as np
import pytest

import impinge
from impinge import vehicle


def test_a_pickled_character_rides_on_bit_for_bit() -> None:
    world = impinge.World()
    table = world.add(impinge.Cylinder(4, 0.1), (0, 0, -0.1), motion="kinematic", angular_velocity=(0, 0, 1))
    hero = impinge.Character(world, (2, 0, 0))

    def run(who: impinge.Character, steps: int) -> list[float]:
        for _ in range(steps):
            who.world.step()
            who.move()
        return [*who.position, *who.facing]

    run(hero, 31)
    twin = pickle.loads(pickle.dumps(hero))
    assert run(twin, 30) == run(hero, 30)
    assert hero.ground is not None and hero.ground.body == table
    assert np.allclose(hero.position[:2], (2 * np.cos(1), 2 * np.sin(1)), atol=1e-3)


def test_it_crouches_under_a_beam_and_passes_through_what_it_is_told_to() -> None:
    world = impinge.World()
    world.add(impinge.HalfSpace(), motion="static")
    beam = world.add(impinge.Box((1, 5, 0.2)), (2, 0, 1.5), motion="static")
    hero = impinge.Character(world)
    wall = hero.move((2, 0, 0), dt=1).wall
    assert wall is not None and wall.body == beam
    hero.height = 1.2
    hero.move((1, 0, 0), dt=1)
    assert hero.has_room() and not hero.has_room(1.8)
    hero.height = 1.8
    assert hero.move(jump=3, passes_through=[beam]).jumped and hero.ground is None
    hero.place((9, 0, 5))
    assert hero.move(dt=2).landing_speed == pytest.approx(np.sqrt(2 * 9.81 * 5), rel=0.01)


def test_bad_input_is_refused() -> None:
    world = impinge.World()
    with pytest.raises(ValueError, match="height: must be at least twice the radius"):
        impinge.Character(world, height=0.5)
    assert len(world) == 0
    hero = impinge.Character(world)
    with pytest.raises(ValueError, match="walk"):
        hero.move((np.nan, 0, 0))
    world.remove(hero.body)
    with pytest.raises(ValueError, match="the character's body"):
        hero.move()


def test_a_lorry_holds_a_kart_against_a_barrier() -> None:
    lorry = vehicle.Body((0, 0), 0, 20, 3, mass=9000, shape=vehicle.Shape(1.3, 1))
    kart = vehicle.Body((0, 2), 0, 20, 0, shape=vehicle.Shape(0.5, 1))
    track = pickle.loads(pickle.dumps(vehicle.Barriers([[(-10, 3), (50, 3), (400, 3)]])))
    scrapes = [s for _ in range(60) for s in vehicle.advance([lorry, kart], 1 / 60, barriers=track).barrier_contacts]
    assert {(scrape.car, scrape.barrier) for scrape in scrapes} == {(1, 0)}
    assert kart.position == pytest.approx((20, 2.5), abs=1e-5) and lorry.position == pytest.approx((20, 0.7), abs=1e-5)
    with pytest.raises(ValueError, match="at least 2 points"):
        vehicle.Barriers([[(0, 0)]])
