"""Contacts and their solver, for a simulator that has its own coordinates, such as joint angles."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from numpy.typing import ArrayLike

from . import _native
from ._arguments import as_list
from .pose import Floats
from .world_types import BodyId


@dataclass(frozen=True, eq=False)
class Collision:
    """One point of contact between the body i and the body or ground j."""

    body_i: BodyId
    body_j: BodyId | None
    """None for ground that is no body."""
    contact_point: Floats
    contact_normal: Floats
    """Unit: the direction in which i must move to separate from j."""
    penetration_depth: float
    """Positive when penetrating."""


@dataclass(eq=False)
class ContactConstraint:
    """One contact between i and j. Each row is J = J_i - J_j, with one entry for each velocity of the system."""

    normal: ArrayLike
    """The row along the direction in which i must move to separate from j. The solver makes J·v ≥ 0."""
    tangents: Sequence[ArrayLike] = ()
    """The rows along two directions across the normal; one in a plane, none for no friction."""
    penetration_depth: float = 0
    """If it is negative, the contact lets just that gap close within `dt`."""
    friction: float = 0.5
    restitution: float = 0
    impulse: ArrayLike = (0, 0, 0)
    """Where the solver starts, such as the last step's answer."""


@dataclass(frozen=True, eq=False)
class ResultDerivative:
    """How the result of `solve_contacts` changes with some inputs, which are the last axis."""

    velocity: Floats
    """Of shape (velocities, inputs)."""
    impulses: Floats | None
    """Of shape (contacts, 3, inputs). None if they are not unique, as under a box that rests on four corners."""


@dataclass(frozen=True, eq=False)
class ContactDerivatives:
    """The derivatives of a converged solution. One that does not exist at this point is None."""

    by_velocity: ResultDerivative | None
    by_depth: ResultDerivative | None
    by_friction: ResultDerivative | None
    why_not: str
    """Why the first of them that is None is so."""


@dataclass(frozen=True, eq=False)
class Solution:
    """What `solve_contacts` found."""

    velocity: Floats
    impulses: Floats
    """For each contact, on i, along the normal and the two tangents, in N s."""
    iterations: int
    residual: float
    """The most that the last iteration changed the speed along any row."""
    converged: bool
    derivatives: ContactDerivatives | None = None
    """If they were asked for."""


def solve_contacts(
    contacts: Iterable[ContactConstraint],
    inverse_mass: ArrayLike | Callable[[Floats], ArrayLike],
    velocity: ArrayLike,
    *,
    dt: float = 1 / 60,
    recovery: float = 0.2,
    bounce_speed: float = 0.5,
    max_iterations: int = 200,
    tolerance: float = 1e-9,
    derivatives: bool = False,
) -> Solution:
    """Finds impulses that only push, with friction that opposes the slip, and the velocity that they leave.

    `inverse_mass` is M⁻¹, as a matrix or as a function that multiplies by it. `velocity` holds the effect of all other
    forces over `dt`. `recovery` is the share of a penetration to undo within `dt`, and a hit slower than `bounce_speed`
    does not bounce. With `derivatives`, the result is also differentiated by the velocities, depths and frictions.
    """
    constraints = as_list(contacts, "contacts")
    if not all(isinstance(constraint, ContactConstraint) for constraint in constraints):
        raise ValueError("each contact must be a ContactConstraint")
    settings = {"dt": dt, "recovery": recovery, "bounce_speed": bounce_speed}
    settings |= {"max_iterations": max_iterations, "tolerance": tolerance, "derivatives": derivatives}
    solved, impulses, iterations, residual, converged, slopes = _native.solve_contacts(
        constraints, inverse_mass, velocity, settings
    )

    def by(place: int, inputs: int) -> ResultDerivative | None:
        if slopes[place] is None:
            return None
        of_velocity, of_impulses = slopes[place]
        unique = of_impulses.reshape(-1, 3, inputs) if of_impulses.size else None
        return ResultDerivative(of_velocity.reshape(len(solved), inputs), unique)

    found = slopes and ContactDerivatives(by(0, len(solved)), by(1, len(impulses)), by(2, len(impulses)), slopes[3])
    return Solution(solved, impulses, iterations, residual, converged, found)


def contact_tangents(normal: ArrayLike) -> Floats:
    """Two unit directions across `normal`, as rows. With the normal after them they are right-handed."""
    return _native.contact_tangents(normal)
