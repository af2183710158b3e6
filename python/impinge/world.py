"""Bodies, what touches what among them from frame to frame, and their motion."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, TypeAlias, Unpack

import numpy as np
from numpy.typing import ArrayLike

from . import _native, batch
from ._arguments import as_list, require
from .joints import (
    Joint,
    JointBreak,
    JointId,
    JointOptions,
    JointReading,
    JointSettings,
    JointType,
    joint_key,
    to_break,
    to_joint,
)
from .pose import Floats, Pose, PoseLike
from .results import CastHit, Contact, Feature, MassProperties, RayHit, to_cast_hit, to_contact, to_ray_hit
from .shapes import HalfSpace, ShapeLike, held, wrap
from .solver import Collision, ContactConstraint
from .world_types import (
    DRAWN_KINDS,
    Body,
    BodyContacts,
    BodyId,
    BodyOptions,
    ContactEdit,
    ContactEvent,
    Drawing,
    QueryOptions,
    TriangleMaterials,
)

PairFilter: TypeAlias = Callable[[BodyId, BodyId], bool]
ContactHook: TypeAlias = Callable[[ContactEdit], None]
Snapshot: TypeAlias = _native.Snapshot


class World:
    """A set of bodies. Iterating gives their ids by rising index.

    Threads may query one world at once; changing it meanwhile raises RuntimeError. A pickled or copied world continues
    bit for bit, under the same ids.
    """

    _breaks: tuple[JointBreak, ...] = ()

    def __init__(
        self, *, box_margin: float = 0.04, contact_margin: float = 0.02, reuse_distance: float = 0.001
    ) -> None:
        """The defaults suit bodies from about 0.1 m across.

        A body's neighbours are looked up again once it has moved by `box_margin`. The solver sees points coming from
        `contact_margin` away. Contact points are carried along, and so may be off, by up to `reuse_distance`.
        """
        self._held = _native.World(box_margin, contact_margin, reuse_distance)
        self._filter: PairFilter | None = None

    def add(self, shape: ShapeLike, pose: PoseLike = None, **options: Unpack[BodyOptions]) -> BodyId:
        """Adds a body, which is dynamic unless `motion` says otherwise. `Body` describes the options."""
        return BodyId(*self._held.add({"shape": held(shape), "pose": pose, **options}))

    def remove(self, body: BodyId) -> None:
        """The next update reports the end of its contacts. Its joints go with it."""
        self._held.remove(body)

    def body(self, body: BodyId) -> Body:
        """A copy of all that describes the body."""
        fields = self._held.body(body)
        if fields["triangle_materials"] is not None:
            fields["triangle_materials"] = TriangleMaterials(*fields["triangle_materials"])
        if fields["target"] is not None:
            fields["target"] = Pose.of(fields["target"])
        return Body(**fields | {"shape": wrap(fields["shape"]), "pose": Pose.of(fields["pose"])})

    def set(
        self, body: BodyId, *, shape: ShapeLike | None = None, pose: PoseLike = None, **options: Unpack[BodyOptions]
    ) -> None:
        """Changes what is given, and leaves the rest. A change wakes the body, unless `awake` is false."""
        given = {"shape": None if shape is None else held(shape), "pose": pose}
        self._held.set(body, {"awake": True, **{k: v for k, v in given.items() if v is not None}, **options})

    def pose(self, body: BodyId) -> Pose:
        """Where the origin of the body's shape stands now."""
        return Pose.of(self._held.poses([body])[0])

    def poses(self, bodies: Iterable[BodyId] | None = None) -> Floats:
        """An (n, 7) array of the poses of `bodies`, or of all."""
        return self._held.poses(self._held.bodies() if bodies is None else as_list(bodies, "bodies"))

    def set_poses(self, bodies: Iterable[BodyId], poses: Iterable[PoseLike]) -> None:
        """Moves each body to its pose, or none if any is refused."""
        ids, places = as_list(bodies, "bodies"), as_list(poses, "poses")
        if len(ids) != len(places):
            raise ValueError(f"there are {len(ids)} bodies but {len(places)} poses")
        self._held.set_poses(ids, places)

    def move_to(self, body: BodyId, target: PoseLike) -> None:
        """A kinematic body goes there during the next step, and pushes and carries what it meets."""
        self._held.move_to(body, target)

    def velocity(self, body: BodyId) -> tuple[Floats, Floats]:
        """The velocity of its centre of mass, and its angular velocity."""
        row = self.velocities([body])[0]
        return row[:3], row[3:]

    def velocities(self, bodies: Iterable[BodyId] | None = None) -> Floats:
        """An (n, 6) array of the same, for `bodies` or for all."""
        return _native.body_velocities(self._held, self._held.bodies() if bodies is None else as_list(bodies, "bodies"))

    def bounds(self, body: BodyId) -> tuple[Floats, Floats]:
        """The lowest and the highest corner of the world box around the body."""
        return self._held.bounds(body)

    def mass_properties(self, body: BodyId) -> MassProperties:
        """In the frame of the body's shape."""
        return MassProperties(*self._held.mass(body))

    def add_force(self, body: BodyId, force: ArrayLike, point: ArrayLike | None = None) -> None:
        """Acts during the next step, at a world point or else at the centre of mass."""
        self._held.push("force", body, force, point)

    def add_torque(self, body: BodyId, torque: ArrayLike) -> None:
        """Acts during the next step."""
        self._held.push("torque", body, torque, None)

    def add_impulse(self, body: BodyId, impulse: ArrayLike, point: ArrayLike | None = None) -> None:
        """Acts at once, at a world point or else at the centre of mass."""
        self._held.push("impulse", body, impulse, point)

    def add_joint(
        self, type: JointType, a: BodyId | None, b: BodyId, anchor: ArrayLike, **options: Unpack[JointOptions]
    ) -> JointId:
        """Joins `b` to `a`, or to the world, as they stand now. `Joint` describes the options."""
        return JointId(*_native.add_joint(self._held, {"type": type, "a": a, "b": b, "anchor": anchor, **options}))

    def remove_joint(self, joint: JointId) -> None:
        """Its bodies collide again."""
        _native.remove_joint(self._held, joint_key(joint))

    def joint(self, joint: JointId) -> Joint:
        """A copy of all that describes the joint."""
        return to_joint(_native.get_joint(self._held, joint_key(joint)))

    def joint_reading(self, joint: JointId) -> JointReading:
        """Its position, speed and forces."""
        return JointReading(*_native.read_joint(self._held, joint_key(joint)))

    def set_joint(self, joint: JointId, **settings: Unpack[JointSettings]) -> None:
        """Changes what is given, and leaves the rest. A change wakes its bodies."""
        if fixed := sorted(settings.keys() - JointSettings.__optional_keys__):
            raise ValueError(f'"{fixed[0]}" is no setting of a joint that can change')
        _native.set_joint(self._held, joint_key(joint), dict(settings))

    def joints(self, body: BodyId | None = None) -> list[JointId]:
        """Those of `body`, or all, by rising index."""
        return [JointId(*joint) for joint in _native.list_joints(self._held, body)]

    def broken_joints(self) -> list[JointBreak]:
        """The joints that broke in the last call of `step`, in order."""
        return list(self._breaks)

    def set_ignored(self, a: BodyId, b: BodyId, ignored: bool = True) -> None:
        """Whether this pair goes untested, such as a bullet and its gun."""
        self._held.set_ignored(a, b, bool(ignored))

    def set_pair_filter(self, accept: PairFilter | None) -> None:
        """`accept(a, b)` says whether to test a pair. Its answer is remembered until `refilter`."""
        if accept is not None and not callable(accept):
            raise ValueError("a pair filter must be a function or None")
        self._held.use_filter(accept is not None)
        self._filter = accept

    def refilter(self, body: BodyId) -> None:
        """Has the pair filter asked again about this body."""
        self._held.refilter(body)

    def update(self, *, threads: int | None = None) -> list[ContactEvent]:
        """Brings pairs and contacts up to date without moving anything, and returns what began and ended."""
        return _events(_native.update_world(self._held, self._asker(), threads))

    def step(
        self,
        dt: float = 1 / 60,
        *,
        steps: int = 1,
        gravity: ArrayLike = (0, 0, -9.81),
        substeps: int = 4,
        max_push_speed: float = 3,
        bounce_speed: float = 0.5,
        sleep_speed: float = 0.02,
        sleep_time: float = 0.5,
        hook: ContactHook | None = None,
        threads: int | None = None,
    ) -> list[ContactEvent]:
        """Updates the world and moves it on by `dt`, `steps` times, and returns the events of them all.

        Twice the `substeps` make contacts four times as stiff. An overlap is undone no faster than `max_push_speed`,
        and a hit slower than `bounce_speed` does not bounce. Bodies sleep once they have been slower than `sleep_speed`
        for `sleep_time`. `hook` may change or refuse each contact before it is solved.
        Ctrl-C stops it between two steps.
        """
        if hook is not None and not callable(hook):
            raise ValueError("a hook must be a function or None")
        settings = {"dt": dt, "gravity": gravity, "substeps": substeps, "max_push_speed": max_push_speed}
        settings |= {"bounce_speed": bounce_speed, "sleep_speed": sleep_speed, "sleep_time": sleep_time}
        events, breaks = _native.step_world(self._held, self._asker(), _editor(hook), steps, settings, threads)
        self._breaks = tuple(to_break(raw) for raw in breaks)
        return _events(events)

    def moved(self) -> list[BodyId]:
        """The bodies that the last step moved."""
        return [BodyId(*body) for body in _native.moved_bodies(self._held)]

    def snapshot(self) -> Snapshot:
        """The world as it is, at a cost that follows what changed since the last. To store a world, pickle it."""
        return _native.take_snapshot(self._held)

    def roll_back(self, snapshot: Snapshot) -> None:
        """Makes the world continue bit for bit as it did from `snapshot`. They can be used in any order, and again."""
        require(snapshot, Snapshot, "snapshot")
        _native.roll_back(self._held, snapshot)
        self._breaks = ()

    def draw(
        self, *, shapes: bool = True, boxes: bool = False, contacts: bool = True, joints: bool = True, size: float = 0.1
    ) -> Drawing:
        """Lines for debugging. `size` is the length of a normal or an axis."""
        ends, labels = _native.draw_world(self._held, bool(shapes), bool(boxes), bool(contacts), bool(joints), size)
        return Drawing(ends.reshape(-1, 2, 3), np.array(DRAWN_KINDS)[labels[::2]], labels[1::2])

    def pairs(self) -> list[tuple[BodyId, BodyId]]:
        """From the last update: the pairs that are close enough to test, and in which a body is awake or changed."""
        ends = [BodyId(*end) for end in self._held.pairs()]
        return list(zip(ends[::2], ends[1::2], strict=True))

    def contacts(self, a: BodyId | None = None, b: BodyId | None = None) -> list[BodyContacts]:
        """What touched at the last update: everything, or what touches `a`, or `a` and `b`."""
        if a is None and b is not None:
            raise ValueError("b can be given only with a")
        return [
            BodyContacts(BodyId(*first), BodyId(*second), sensor, [to_contact(raw) for raw in contacts], *history)
            for first, second, sensor, contacts, *history in self._held.contacts(a, b)
        ]

    def cast_ray(
        self,
        origin: ArrayLike,
        direction: ArrayLike,
        *,
        length: float = math.inf,
        any_hit: bool = False,
        **options: Unpack[QueryOptions],
    ) -> tuple[BodyId, RayHit] | None:
        """The first body in the ray's way, or with `any_hit` whichever is found first. Queries need no update."""
        hits = _native.world_ray(self._held, origin, direction, length, "any" if any_hit else "first", options)
        return next(((BodyId(*body), to_ray_hit(hit)) for body, hit in hits), None)

    def cast_ray_all(
        self, origin: ArrayLike, direction: ArrayLike, *, length: float = math.inf, **options: Unpack[QueryOptions]
    ) -> list[tuple[BodyId, RayHit]]:
        """The first hit on each body, nearest first."""
        hits = _native.world_ray(self._held, origin, direction, length, "all", options)
        return [(BodyId(*body), to_ray_hit(hit)) for body, hit in hits]

    def cast_rays(
        self,
        origins: ArrayLike,
        directions: ArrayLike,
        *,
        length: ArrayLike = math.inf,
        threads: int | None = None,
        **options: Unpack[QueryOptions],
    ) -> batch.RayHits:
        """Many rays in one call, as in `impinge.batch`."""
        size, (starts, ways, reaches) = batch._grids(batch._rays(origins, directions, length))
        return batch._ray_hits(_native.world_rays(self._held, starts, ways, reaches, options, threads).reshape(size))

    def cast_shape(
        self, shape: ShapeLike, pose: PoseLike, translation: ArrayLike, **options: Unpack[QueryOptions]
    ) -> tuple[BodyId, CastHit] | None:
        """The first body that `shape` meets as it moves by `translation`. It slides over what it rests on."""
        body, hit = _native.world_cast(self._held, held(shape), pose, translation, options)
        return (BodyId(*body), to_cast_hit(hit)) if hit else None

    def cast_shape_all(
        self, shape: ShapeLike, pose: PoseLike, translation: ArrayLike, **options: Unpack[QueryOptions]
    ) -> list[tuple[BodyId, CastHit]]:
        """The first hit on each body, earliest first."""
        hits = _native.world_cast_all(self._held, held(shape), pose, translation, options)
        return [(BodyId(*body), to_cast_hit(hit)) for body, hit in hits if hit]

    def overlapping(self, shape: ShapeLike, pose: PoseLike = None, **options: Unpack[QueryOptions]) -> list[BodyId]:
        """The bodies that share a point with `shape`."""
        return [BodyId(*body) for body in _native.world_overlapping(self._held, held(shape), pose, options)]

    def nearest_body(
        self,
        shape: ShapeLike,
        pose: PoseLike = None,
        *,
        max_distance: float = math.inf,
        **options: Unpack[QueryOptions],
    ) -> tuple[BodyId, Contact] | None:
        """The body nearest `shape`, or the deepest of those that it overlaps. In the contact, B is the body."""
        found = _native.world_nearest(self._held, held(shape), pose, max_distance, options)
        return (BodyId(*found[0]), to_contact(found[1])) if found else None

    def find_contacts(self, *, threads: int | None = None) -> list[Collision]:
        """Updates the world, and lists each point at which two bodies touch, for a solver of your own."""
        return _collisions(_native.find_contacts(self._held, self._asker(), threads))

    def find_ground_contacts(self, ground: ShapeLike | None = None, pose: PoseLike = None) -> list[Collision]:
        """The points at which bodies that can move touch `ground`, which is no body; by default, z = 0."""
        return _collisions(
            _native.find_ground_contacts(self._held, held(HalfSpace() if ground is None else ground), pose)
        )

    def point_jacobian(self, body: BodyId | None, point: ArrayLike, direction: ArrayLike) -> Floats:
        """Six numbers, whose product with the body's velocity and angular velocity is its point's speed that way."""
        return self.contact_jacobian(body, None, point, direction)[0]

    def contact_jacobian(
        self, i: BodyId | None, j: BodyId | None, point: ArrayLike, direction: ArrayLike
    ) -> tuple[Floats, Floats]:
        """J_i and J_j, where J = J_i - J_j. None stands for the static world, whose row is zero."""
        rows = _native.contact_jacobian(self._held, i, j, point, direction)[0].reshape(2, 6)
        return rows[0], rows[1]

    def parting_speed(self, i: BodyId | None, j: BodyId | None, point: ArrayLike, direction: ArrayLike) -> float:
        """J·v with the bodies' present velocities."""
        return _native.contact_jacobian(self._held, i, j, point, direction)[1]

    def contact_constraint(self, bodies: Sequence[BodyId], collision: Collision) -> ContactConstraint:
        """A contact for `solve_contacts`, in a system with six velocities for each of `bodies` in turn."""
        require(collision, Collision, "collision")
        c, bodies = collision, as_list(bodies, "bodies")
        sides, place = (c.body_i, c.body_j), (c.contact_point, c.contact_normal, c.penetration_depth)
        return ContactConstraint(*_native.contact_constraint(self._held, bodies, *sides, *place))

    def inverse_mass_matrix(self, bodies: Sequence[BodyId]) -> Floats:
        """M⁻¹ of that system. It is zero for a body that is not dynamic."""
        bodies = as_list(bodies, "bodies")
        return _native.inverse_mass_matrix(self._held, bodies).reshape(6 * len(bodies), 6 * len(bodies))

    def __len__(self) -> int:
        return self._held.count()

    def __iter__(self) -> Iterator[BodyId]:
        return (BodyId(*body) for body in self._held.bodies())

    def __contains__(self, body: object) -> bool:
        if isinstance(body, JointId):
            return _native.contains_joint(self._held, joint_key(body))
        return isinstance(body, BodyId) and self._held.contains(body)

    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__ | {"_held": self._held.save()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__ = state | {"_held": _native.World(0, 0, 0)}
        self._held.restore(state["_held"])

    def _asker(self) -> Callable[[Any, Any], bool] | None:
        accept = self._filter
        return None if accept is None else lambda a, b: accept(BodyId(*a), BodyId(*b))


def _editor(hook: ContactHook | None) -> Callable[..., tuple[object, ...]] | None:
    if hook is None:
        return None

    def edit(
        a: Any, b: Any, data_a: int, data_b: int, feature_a: Any, feature_b: Any, *rest: Any
    ) -> tuple[object, ...]:
        it = ContactEdit(BodyId(*a), BodyId(*b), data_a, data_b, Feature(*feature_a), Feature(*feature_b), *rest)
        hook(it)
        return it.enabled, it.friction, it.restitution, it.rolling_resistance, it.surface_velocity

    return edit


def _events(raw: list[Any]) -> list[ContactEvent]:
    events = []
    for change, a, b, sensor, *hit in raw:
        event = ContactEvent(change, BodyId(*a), BodyId(*b), sensor)
        event.point, event.normal, event.speed, event.impulse, event.user_data_a, event.user_data_b = hit
        events.append(event)
    return events


def _collisions(raw: list[Any]) -> list[Collision]:
    return [Collision(BodyId(*i), BodyId(*j) if j else None, *rest) for i, j, *rest in raw]
