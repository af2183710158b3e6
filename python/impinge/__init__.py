"""Collision, contact and clash detection: what touches what, how deeply, and how sure that is.

Lengths are metres, angles radians, and quaternions x, y, z, w. Bad input raises ValueError, and a file that cannot be
read or written OSError.
"""

from . import _native, batch, vehicle
from .character import Character, CharacterMove, CharacterTouch
from .check import Element, UncheckedWarning, clash
from .joints import Joint, JointBreak, JointId, JointOptions, JointReading, JointSettings, Motor, Spring
from .models import InspectedElement, Inspection, Label, Opening, OpeningSchedule, inspect, openings
from .pose import Motion, Pose, PoseLike
from .queries import (
    cast_ray,
    cast_ray_all,
    cast_shape,
    closest_point,
    closest_points,
    contacts,
    intersects,
    time_of_impact,
)
from .report import Change, Clash, ClashReport, Fix, Group, Note, Unchecked
from .results import CastHit, Contact, Feature, MassProperties, PointOnShape, RayHit
from .robot import AttachedObject, Mimic, Robot, RobotJoint, RobotLink
from .robot_bodies import RobotBodies
from .robot_checks import MotionChecks, Obstacle, RobotChecker, RobotReport, StateDistances, obstacles_of
from .shapes import (
    Box,
    Capsule,
    Compound,
    Cone,
    ConvexHull,
    Cylinder,
    Ellipsoid,
    HalfSpace,
    HeightField,
    Material,
    Mesh,
    PointCloud,
    Ray,
    Scaled,
    Shape,
    ShapeLike,
    Sphere,
    Triangle,
)
from .solver import (
    Collision,
    ContactConstraint,
    ContactDerivatives,
    ResultDerivative,
    Solution,
    contact_tangents,
    solve_contacts,
)
from .world import Snapshot, World
from .world_types import (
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

__version__ = _native.version

vector_target = _native.vector_target
"""The instruction set that the vector kernels use on this processor. No result depends on it."""

__all__ = [
    "AttachedObject", "Body", "BodyContacts", "BodyId", "BodyOptions", "Box", "Capsule", "CastHit", "Change",
    "Character", "CharacterMove", "CharacterTouch", "Clash", "ClashReport", "Collision", "Compound", "Cone", "Contact",
    "ContactConstraint", "ContactDerivatives", "ContactEdit", "ContactEvent", "ConvexHull", "Cylinder", "Drawing",
    "Element", "Ellipsoid", "Feature", "Fix", "Group", "HalfSpace", "HeightField", "InspectedElement", "Inspection",
    "Joint", "JointBreak", "JointId", "JointOptions", "JointReading", "JointSettings", "Label", "MassProperties",
    "Material", "Mesh", "Mimic", "Motion", "MotionChecks", "Motor", "Note", "Obstacle", "Opening", "OpeningSchedule",
    "PointCloud", "PointOnShape", "Pose", "PoseLike", "QueryOptions", "Ray", "RayHit", "ResultDerivative", "Robot",
    "RobotBodies", "RobotChecker", "RobotJoint", "RobotLink", "RobotReport", "Scaled", "Shape", "ShapeLike", "Snapshot",
    "Solution", "Sphere", "Spring", "StateDistances", "Triangle", "TriangleMaterials", "Unchecked", "UncheckedWarning",
    "World", "batch", "cast_ray", "cast_ray_all", "cast_shape", "clash", "closest_point", "closest_points",
    "contact_tangents", "contacts", "inspect", "intersects", "obstacles_of", "openings", "solve_contacts",
    "time_of_impact", "vector_target", "vehicle",
]  # fmt: skip
