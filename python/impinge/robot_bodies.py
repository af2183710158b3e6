"""A robot in a world, as bodies and joints."""

from __future__ import annotations

from numpy.typing import ArrayLike

from . import _native
from ._arguments import require
from .joints import JointId, joint_key
from .pose import Floats
from .robot import Robot
from .world import World
from .world_types import BodyId


class RobotBodies:
    """Links that fixed joints hold together are one body, and two bodies collide where their links are checked.

    `bodies` and `joints` list all that it added. `guessed` names the links whose bodies had no mass or an impossible
    inertia, and so took them from their shapes. It pickles with its world.
    """

    def __init__(
        self,
        world: World,
        robot: Robot,
        state: ArrayLike,
        *,
        motors: bool = True,
        friction: float = 0.5,
        density: float = 1000,
        layers: int = 1,
        mask: int = 0xFFFFFFFF,
    ) -> None:
        """Adds the robot at rest in `state`, with its inertias and limits. A fixed base is a static body.

        Without `motors` it hangs limp until `drive`. `density` is for attached objects, and for links with no mass.
        """
        require(world, World, "world")
        require(robot, Robot, "robot")
        options = friction, density, layers, mask, motors
        bodies, joints, self.guessed = _native.add_robot(world._held, robot._held, state, *options)
        self.world, self.robot = world, robot
        self.bodies = [BodyId(*body) for body in bodies]
        self.joints = [JointId(*joint) for joint in joints]

    def body(self, link: str) -> BodyId:
        """The body that holds the link or attached object of this name."""
        return BodyId(*self._handles().body(link))

    def joint(self, name: str) -> JointId:
        """The hinge or slider of the joint of this name."""
        return JointId(*self._handles().joint(name))

    def drive(self, target: ArrayLike, seconds: float) -> None:
        """Sends each motor evenly to its value in `target`, within its joint's limits, effort and velocity.

        It arrives in about `seconds`, and stays. Give the step's dt with a new target each step, or 0 for full speed.
        """
        self._handles().drive(self.world._held, target, seconds)

    def state(self) -> Floats:
        """The state that the bodies are in now."""
        return self._handles().state(self.world._held)

    def remove(self) -> None:
        """Takes its bodies and joints out of the world."""
        self._handles().remove(self.world._held)

    def _handles(self) -> _native.RobotBodies:
        return _native.RobotBodies(self.robot._held, self.bodies, [joint_key(joint) for joint in self.joints])
