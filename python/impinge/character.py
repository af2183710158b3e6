"""A player or a creature that walks through a world."""

from __future__ import annotations

import copy
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

from numpy.typing import ArrayLike

from . import _native
from ._arguments import as_floats, as_list, require
from .pose import Floats
from .results import Feature
from .world import World
from .world_types import BodyId


class CharacterTouch(NamedTuple):
    """Where a character touches a body, in the world frame."""

    body: BodyId
    point: Floats
    normal: Floats
    """Unit, toward the character. As the ground, the edge of a step faces straight up."""
    feature: Feature


@dataclass(frozen=True, eq=False)
class CharacterMove:
    """What happened in a move."""

    velocity: Floats
    """Its whole change of position over the time."""
    wall: CharacterTouch | None
    """The first thing that held back its walk."""
    ceiling: CharacterTouch | None
    """What stopped its jump."""
    landing_speed: float
    jumped: bool
    crushed: bool
    """It had no room where it was, and was put in the nearest free place that could be found."""


class Character:
    """An upright capsule that goes where it is told unless something is in the way. Step the world, then `move` it.

    `position` is that of its feet. `step_height` is the highest step that it takes, and `max_slope` the steepest ground
    that it stands on. `mass` weighs on a dynamic body under it, and `push_force` is its strength. `up` is against
    `gravity` unless it is given. You may change any attribute between moves. A pickle holds its world too.
    """

    def __init__(
        self,
        world: World,
        position: ArrayLike = (0, 0, 0),
        *,
        radius: float = 0.3,
        height: float = 1.8,
        step_height: float = 0.35,
        max_slope: float = 0.875,
        mass: float = 80,
        push_force: float = 500,
        gravity: ArrayLike = (0, 0, -9.81),
        up: ArrayLike | None = None,
        facing: ArrayLike = (1, 0, 0),
    ) -> None:
        require(world, World, "world")
        self.world = world
        self.radius, self.height, self.step_height, self.max_slope = radius, height, step_height, max_slope
        self.mass, self.push_force, self.gravity, self.up = mass, push_force, gravity, up
        self.position: Floats = as_floats(position, "position").copy()
        self.velocity: Floats = as_floats((0, 0, 0), "velocity")
        """Without its walking: its fall or jump, and what the ground gives it or last gave it."""
        self.facing: Floats = as_floats(facing, "facing").copy()
        """The way it looks, which only a turning platform changes."""
        self.ground: CharacterTouch | None = None
        """What it stands on; None in the air, or on too steep a slope."""
        self.pushed: BodyId | None = None
        """The dynamic body that it pushed in the last move."""
        self._ground_pose: tuple[float, ...] | None = None
        self.body = BodyId(0, 0)
        """The kinematic capsule that others meet. Its layers and ignored bodies decide what stops it, too."""
        self.body = BodyId(*_native.character_add(world._held, self))

    def move(
        self, walk: ArrayLike = (0, 0, 0), *, jump: float = 0, dt: float = 1 / 60, passes_through: Iterable[BodyId] = ()
    ) -> CharacterMove:
        """Rides, walks at the level part of the velocity `walk`, and falls. From the ground it leaves at `jump` m/s."""
        state, velocity, wall, ceiling, *rest = _native.character_move(
            self.world._held, self.world._asker(), self, walk, jump, dt, as_list(passes_through, "passes_through")
        )
        self.position, self.velocity, self.facing, ground, self._ground_pose, pushed = state
        self.ground = _touch(ground)
        self.pushed = BodyId(*pushed) if pushed else None
        return CharacterMove(velocity, _touch(wall), _touch(ceiling), *rest)

    def place(self, position: ArrayLike, velocity: ArrayLike = (0, 0, 0)) -> None:
        """Puts it there at once, off the ground, to go on at `velocity`. Its body follows at the next move."""
        self.position, self.velocity = as_floats(position, "position").copy(), as_floats(velocity, "velocity").copy()
        self.ground = None

    def has_room(self, height: float | None = None) -> bool:
        """Whether it fits where it stands, or would at another `height`, as when it is to rise from a crouch."""
        trial = copy.copy(self)
        trial.height = self.height if height is None else height
        return _native.character_has_room(self.world._held, self.world._asker(), trial)


def _touch(raw: tuple[Any, ...] | None) -> CharacterTouch | None:
    return CharacterTouch(BodyId(*raw[0]), raw[1], raw[2], Feature(*raw[3])) if raw else None
