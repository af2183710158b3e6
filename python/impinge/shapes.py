"""Shapes. Each is immutable and centred on its own origin; round ones lie along local z, and sizes are half sizes."""

from __future__ import annotations

import warnings
from collections.abc import Iterable
from os import PathLike
from typing import Any, ClassVar, Generic, Literal, NamedTuple, Protocol, Self, TypeAlias, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arguments import as_floats, as_number
from .pose import Floats, Pose, PoseLike
from .results import MassProperties

T = TypeVar("T")


class HasTriangles(Protocol):
    """Such as a trimesh."""

    @property
    def vertices(self) -> Any: ...
    @property
    def faces(self) -> Any: ...


class Argument(Generic[T]):
    """A read-only attribute that gives a copy of one of the arguments that a shape was made from."""

    def __init__(self, place: int) -> None:
        self.place = place

    def __get__(self, shape: Shape | None, owner: type | None = None) -> T:
        value: T = self if shape is None else shape._arguments()[self.place]  # type: ignore[assignment]
        return value


class Shape:
    """What all shapes share. Any thread may use one."""

    __slots__ = ("_held",)
    _classes: ClassVar[dict[str, type[Shape]]] = {}
    _type: ClassVar[str]
    _held: _native.Shape

    def __init_subclass__(cls, *, type_name: str | None = None) -> None:
        if type_name:
            cls._type = type_name
            Shape._classes[type_name] = cls

    def __init__(self, *arguments: object) -> None:
        if type(self) is Shape:
            raise ValueError("Shape is only the base of Sphere, Box, Mesh and the others")
        self._held = _native.make_shape(self._type, arguments)

    def bounds(self, pose: PoseLike = None) -> tuple[Floats, Floats]:
        """The lowest and the highest corner of the world box around the shape at `pose`."""
        return self._held.bounds(pose)

    def mass_properties(self, density: float = 1000) -> MassProperties:
        """For `density` in kg/m³. A shape whose volume is zero or infinite has none."""
        return MassProperties(*self._held.mass(density))

    def scaled(self, scale: ArrayLike) -> Shape:
        """The shape at one scale, or at one for each axis; a negative one mirrors it.

        A mesh or a height field becomes a `Scaled`, which copies nothing. Any other becomes a plain shape of the new
        size. An uneven scale is refused if it would leave a round shape out of round, or shear a compound's child.
        """
        result: Shape = wrap(_native.make_shape("scaled", (self._held, _per_axis(scale))))
        if isinstance(result, Scaled):
            # A pickle then holds the original once, however many scales it has.
            result._original = self.shape if isinstance(self, Scaled) else self
        return result

    def triangles(self, segments: int = 32, plane_size: float = 100) -> tuple[Floats, NDArray[np.uint32]]:
        """Vertices and faces to draw. A circle gets `segments` sides, and a half-space a square of `plane_size`."""
        return self._held.triangles(segments, plane_size)

    def _arguments(self) -> tuple[Any, ...]:
        return self._held.arguments()

    def __reduce__(self) -> tuple[Any, ...]:
        return Shape._classes[self._type], self._arguments()

    def __repr__(self) -> str:
        def brief(value: Any) -> str:
            if not isinstance(value, np.ndarray):
                return repr(value)
            return repr(value.tolist()) if value.size <= 9 else f"<array of shape {value.shape}>"

        return f"{type(self).__name__}({', '.join(map(brief, self._arguments()))})"


ShapeLike: TypeAlias = Shape | HasTriangles
"""A shape, or anything with `vertices` and `faces`. The latter is converted at each call: use `Mesh` to do it once."""


def held(shape: ShapeLike) -> _native.Shape:
    if isinstance(shape, Shape):
        return shape._held
    if hasattr(shape, "vertices") and hasattr(shape, "faces"):
        return Mesh(shape)._held
    raise ValueError(f"a shape, or something with vertices and faces, is needed, not {type(shape).__name__}")


def _per_axis(scale: ArrayLike) -> Floats:
    array = as_floats(scale, "scale")
    return np.full(3, array) if array.ndim == 0 else array


def wrap(native: _native.Shape) -> Any:
    shape = object.__new__(Shape._classes[native.type()])
    shape._held = native
    return shape


class Sphere(Shape, type_name="sphere"):
    """A ball. With a radius of zero it is a point."""

    __slots__ = ()
    radius = Argument[float](0)

    def __init__(self, radius: float) -> None:
        super().__init__(radius)


class Box(Shape, type_name="box"):
    """A box that reaches `half_extents` from its centre along x, y and z."""

    __slots__ = ()
    half_extents = Argument[Floats](0)

    def __init__(self, half_extents: ArrayLike) -> None:
        super().__init__(half_extents)


class Ellipsoid(Shape, type_name="ellipsoid"):
    """An ellipsoid with `radii` along x, y and z."""

    __slots__ = ()
    radii = Argument[Floats](0)

    def __init__(self, radii: ArrayLike) -> None:
        super().__init__(radii)


class _Round(Shape):
    __slots__ = ()
    radius = Argument[float](0)
    half_length = Argument[float](1)

    def __init__(self, radius: float, half_length: float) -> None:
        super().__init__(radius, half_length)


class Capsule(_Round, type_name="capsule"):
    """The points within `radius` of the segment from z = -half_length to z = +half_length."""

    __slots__ = ()


class Cylinder(_Round, type_name="cylinder"):
    """A cylinder from z = -half_length to z = +half_length."""

    __slots__ = ()


class Cone(_Round, type_name="cone"):
    """A cone with its base at z = -half_length and its tip at z = +half_length."""

    __slots__ = ()


class Triangle(Shape, type_name="triangle"):
    """A flat triangle with two sides, from a (3, 3) array of corners."""

    __slots__ = ()
    points = Argument[Floats](0)

    def __init__(self, points: ArrayLike) -> None:
        super().__init__(points)


class ConvexHull(Shape, type_name="convex"):
    """The smallest convex shape around an (n, 3) array of points. It may be flat, a segment or one point."""

    __slots__ = ()
    points = Argument[Floats](0)

    def __init__(self, points: ArrayLike) -> None:
        super().__init__(points)


class HalfSpace(Shape, type_name="halfspace"):
    """Solid up to `offset` along `normal`. The default is the ground below z = 0."""

    __slots__ = ()
    normal = Argument[Floats](0)
    offset = Argument[float](1)

    def __init__(self, normal: ArrayLike = (0, 0, 1), offset: float = 0) -> None:
        super().__init__(normal, offset)


class Ray(Shape, type_name="ray"):
    """A ray as a shape, such as a sensor in a world. `length` must be finite; `cast_ray` takes endless ones."""

    __slots__ = ()
    origin = Argument[Floats](0)
    direction = Argument[Floats](1)
    length = Argument[float](2)

    def __init__(self, origin: ArrayLike, direction: ArrayLike, length: float) -> None:
        super().__init__(origin, direction, length)


class HeightField(Shape, type_name="heightfield"):
    """Solid ground: `heights[row, column]` is the z at x = column * spacing_x, y = row * spacing_y.

    `holes` are the cells to leave out, each `row * (columns - 1) + column`. The ground reaches `thickness` below its
    lowest sample.
    """

    __slots__ = ()
    heights = Argument[Floats](0)
    spacing_x = Argument[float](1)
    spacing_y = Argument[float](2)
    holes = Argument[NDArray[np.uint32]](3)
    thickness = Argument[float](4)

    def __init__(
        self,
        heights: ArrayLike,
        spacing_x: float = 1,
        spacing_y: float = 1,
        holes: ArrayLike = (),
        thickness: float = 10,
    ) -> None:
        super().__init__(heights, spacing_x, spacing_y, holes, thickness)


class Mesh(Shape, type_name="mesh"):
    """Triangles, taken as a solid wherever they enclose a volume, even with mixed windings or open ends.

    Give (n, 3) arrays of vertices and faces, or one object that has both, such as a trimesh. `surface_only` makes it a
    skin with no inside. `precision` is how far a vertex may be from where it was meant to be; 0 takes it from the size.
    """

    __slots__ = ()
    vertices = Argument[Floats](0)
    faces = Argument[NDArray[np.uint32]](1)

    def __init__(
        self,
        vertices: ArrayLike | HasTriangles,
        faces: ArrayLike | None = None,
        surface_only: bool = False,
        precision: float = 0,
    ) -> None:
        if faces is None:
            vertices, faces = getattr(vertices, "vertices", ()), getattr(vertices, "faces", None)
        if faces is None:
            raise ValueError("a mesh needs vertices and faces, or one object that has both")
        super().__init__(vertices, faces, surface_only, precision)

    @classmethod
    def load(cls, path: str | PathLike[str], unit: float = 1) -> Self:
        """Everything in an OBJ, STL, glTF or GLB file, as one mesh with z up. `unit` is the file's, in metres."""
        if as_number(unit, "unit") <= 0:
            raise ValueError("unit must be a positive number")
        vertices, faces, skipped = _native.read_mesh(path)
        for line in skipped:
            warnings.warn(f"{path}: left out {line}", stacklevel=2)
        return cls(vertices * unit, faces)

    @property
    def kind(self) -> Literal["closed", "mended", "surface"]:
        """Whether it is a solid as given, a solid once mended, or encloses nothing."""
        return self._held.solid_facts()[0]

    @property
    def volume(self) -> float | None:
        """In cubic metres, counting once what shells share. None for a surface."""
        return self._held.solid_facts()[1]

    def subtract(self, other: Mesh | HasTriangles) -> Mesh | None:
        """What is left outside `other`, which is in the same frame. None if nothing is."""
        left = self._held.combine(as_mesh(other)._held, False)
        return wrap(left) if left else None

    def intersect(self, other: Mesh | HasTriangles) -> Mesh | None:
        """What it shares with `other`, which is in the same frame. None if nothing."""
        shared = self._held.combine(as_mesh(other)._held, True)
        return wrap(shared) if shared else None


def as_mesh(mesh: Mesh | HasTriangles) -> Mesh:
    return mesh if isinstance(mesh, Mesh) else Mesh(mesh)


class PointCloud(Shape, type_name="points"):
    """A ball of `radius` about each of an (n, 3) array of points. `Feature.triangle` is the index of a point."""

    __slots__ = ()
    points = Argument[Floats](0)
    radius = Argument[float](1)

    def __init__(self, points: ArrayLike, radius: float) -> None:
        super().__init__(points, radius)


class Scaled(Shape, type_name="scaled"):
    """A mesh or a height field at a scale, which shares the original's data. `Shape.scaled` makes one."""

    __slots__ = ("_original",)
    scale = Argument[Floats](1)

    def __init__(self) -> None:
        raise ValueError("call `scaled` on a mesh or a height field")

    @property
    def shape(self) -> Shape:
        """The original."""
        if not hasattr(self, "_original"):
            self._original: Shape = wrap(self._held.arguments()[0])
        return self._original

    def _arguments(self) -> tuple[Any, ...]:
        return self.shape, self._held.arguments()[1]

    def __reduce__(self) -> tuple[Any, ...]:
        return Shape.scaled, self._arguments()


class Material(NamedTuple):
    """Of a compound's child. In a world, what is given replaces the body's own."""

    friction: float | None = None
    restitution: float | None = None


def _with_material(child: Any) -> Any:
    return child if len(child) == 3 and isinstance(child[2], Material) else (*child, Material())


class Compound(Shape, type_name="compound"):
    """Several shapes that move as one, each given with its pose, and perhaps a `Material`. Its solid is their union."""

    __slots__ = ()

    def __init__(self, children: Iterable[tuple[ShapeLike, PoseLike] | tuple[ShapeLike, PoseLike, Material]]) -> None:
        try:
            parts = [(held(shape), pose, *material) for shape, pose, material in map(_with_material, children)]
        except TypeError:
            raise ValueError("each child must be a shape and its pose, and perhaps a Material") from None
        super().__init__(parts)

    @property
    def children(self) -> list[tuple[Shape, Pose]]:
        """Each child with its pose, as they were given."""
        return [(wrap(shape), Pose.of(pose)) for shape, pose, *_ in self._held.arguments()[0]]

    @property
    def materials(self) -> list[Material]:
        """Of each child."""
        return [Material(*child[2:]) for child in self._held.arguments()[0]]

    @property
    def paths(self) -> list[tuple[int, ...]]:
        """For each `Feature.child`, which child leads to it at each level of nesting, outermost first."""
        return self._held.part_paths()

    def _arguments(self) -> tuple[Any, ...]:
        given = zip(self.children, self.materials, strict=True)
        return ([(*child, material) if material != Material() else child for child, material in given],)
