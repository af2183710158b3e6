"""The plain values of a `World`'s joints."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, TypeAlias, TypedDict

from numpy.typing import ArrayLike

from .pose import Floats
from .world_types import BodyId

JointType: TypeAlias = Literal["fixed", "hinge", "slider", "ball", "distance", "wheel"]


@dataclass(frozen=True, order=True)
class JointId:
    """Names a joint. Once it or one of its bodies is removed, using it is an error: it never names another."""

    index: int
    generation: int


class Motor(NamedTuple):
    """Holds a speed or a position. With a speed of 0 and no position, it is a brake, or friction in the joint."""

    speed: float = 0
    """The speed to hold; with a `position`, the most at which to go there, where 0 means any."""
    position: float | None = None
    max_force: float = 1e30
    """In N, or in N m for a turn."""


class Spring(NamedTuple):
    """A spring and a damper side by side. It is stable at any stiffness."""

    stiffness: float = 0
    damping: float = 0
    rest: float = 0


class JointSettings(TypedDict, total=False):
    """The keywords of `World.set_joint`. `Joint` says what each means."""

    limits: tuple[float, float] | None
    motor: Motor | None
    spring: Spring | None
    cone: float | None
    twist: tuple[float, float] | None
    aim: ArrayLike
    steering: Motor | None
    break_force: float | None
    break_torque: float | None
    broken: bool
    collide: bool
    user_data: int


class JointOptions(JointSettings, total=False):
    """The keywords of `World.add_joint`."""

    axis: ArrayLike
    anchor_b: ArrayLike | None
    axis_b: ArrayLike | None
    position: float
    travel: float
    steer: float


@dataclass(frozen=True, eq=False)
class Joint:
    """A copy of a joint. Points and axes are in the world frame, as the bodies stand now."""

    type: JointType
    a: BodyId | None
    """None stands for the world."""
    b: BodyId
    anchor: Floats
    axis: Floats
    """On A. By default, z."""
    anchor_b: Floats | None
    """A distance joint's end on B."""
    axis_b: Floats | None
    """On B: a wheel's axle, or a ball's axis."""
    position: float
    """A hinge's angle, a slider's travel, a ball's twist, a distance joint's length, or a wheel's spin."""
    travel: float
    """A wheel's, along `axis`."""
    steer: float
    """A wheel's angle about `axis`."""
    limits: tuple[float, float] | None
    """Of the position; for a wheel, of its travel."""
    motor: Motor | None
    spring: Spring | None
    """It acts on the position; for a wheel, on its travel; for a ball, on all turns."""
    cone: float | None
    """The most that a ball's axis on B may swing from that on A."""
    twist: tuple[float, float] | None
    """A ball's limits about its axis."""
    aim: Floats
    """The swing at which a ball's spring and position motor aim: an axis in A's own frame, times the angle."""
    steering: Motor | None
    """It drives a wheel's `steer`, which is otherwise held at 0."""
    break_force: float | None
    break_torque: float | None
    broken: bool
    collide: bool
    """Whether the two bodies touch each other while it holds."""
    user_data: int


class JointReading(NamedTuple):
    """What a joint is doing."""

    position: float
    """A hinge and a wheel count whole turns."""
    speed: float
    travel: float
    steer: float
    swing: float
    """The angle between a ball's two axes."""
    gap: float
    """How far it has come apart in a direction that it holds."""
    force: Floats
    """On B, in the world frame: the mean of the last step in which it was awake."""
    torque: Floats
    """Likewise, about the anchor on B."""
    broken: bool


class JointBreak(NamedTuple):
    """A joint broke. Its id stays good."""

    joint: JointId
    a: BodyId | None
    b: BodyId
    force: Floats
    """What it would have had to bear."""
    torque: Floats
    user_data: int


def joint_key(joint: JointId) -> tuple[int, int]:
    if not isinstance(joint, JointId):
        raise ValueError("a joint must be named by the JointId that `add_joint` gave")
    return joint.index, joint.generation


def to_joint(fields: dict[str, Any]) -> Joint:
    kinds = {"a": BodyId, "b": BodyId, "motor": Motor, "steering": Motor, "spring": Spring}
    return Joint(**fields | {key: kind(*fields[key]) for key, kind in kinds.items() if fields[key] is not None})


def to_break(raw: Any) -> JointBreak:
    joint, a, b, *rest = raw
    return JointBreak(JointId(*joint), BodyId(*a) if a else None, BodyId(*b), *rest)
