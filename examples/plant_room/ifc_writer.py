"""Writes small IFC4 models in millimetres: solids, elements, and the relations between them."""

import hashlib
import math
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

Vector = tuple[float, float, float]
Span = tuple[float, float]

X: Vector = (1, 0, 0)
Y: Vector = (0, 1, 0)
Z: Vector = (0, 0, 1)
ORIGIN: Vector = (0, 0, 0)
GUID_DIGITS = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz_$"


class Solid(NamedTuple):
    reference: str
    kind: str = "SweptSolid"


def real(value: float) -> str:
    return f"{round(value, 9) + 0.0:.9f}".rstrip("0")


def listed(items: Sequence[str]) -> str:
    return f"({','.join(items)})"


def reals(values: Sequence[float]) -> str:
    return listed([real(value) for value in values])


def moved(point: Vector, direction: Vector, distance: float) -> Vector:
    return (point[0] + direction[0] * distance, point[1] + direction[1] * distance, point[2] + direction[2] * distance)


def heading(start: Vector, end: Vector) -> Vector:
    return moved(ORIGIN, moved(end, start, -1), 1 / math.dist(start, end))


class Model:
    """One file. Names must be unique in it: each GlobalId comes from one, so it stays the same from run to run."""

    def __init__(self, name: str, storeys: dict[str, float]) -> None:
        self.name = name
        self.rows: list[str] = []
        self.members: dict[tuple[str, str], list[str]] = defaultdict(list)

        length = self.add("SIUnit", "*", ".LENGTHUNIT.", ".MILLI.", ".METRE.")
        angle = self.add("SIUnit", "*", ".PLANEANGLEUNIT.", "$", ".RADIAN.")
        context = self.add("GeometricRepresentationContext", "$", "'Model'", "3", "0.001", self.frame(), "$")
        self.body = self.add(
            "GeometricRepresentationSubContext", "'Body'", "'Model'", *"****", context, "$", ".MODEL_VIEW.", "$"
        )
        self.footprint = self.add(
            "GeometricRepresentationSubContext", "'FootPrint'", "'Model'", *"****", context, "$", ".PLAN_VIEW.", "$"
        )
        units = self.add("UnitAssignment", listed([length, angle]))
        project = self.named("Project", "Plant room", *"$$$", listed([context]), units)
        building = self.named("Building", "Energy centre", "$", self.placement(), *"$$", ".ELEMENT.", *"$$$")
        self.storeys = {
            storey: self.named("BuildingStorey", storey, "$", self.placement((0, 0, z)), *"$$", ".ELEMENT.", real(z))
            for storey, z in storeys.items()
        }
        self.relate("Aggregates", project, listed([building]))
        self.relate("Aggregates", building, listed(list(self.storeys.values())))

    def add(self, entity: str, *arguments: str) -> str:
        self.rows.append(f"#{len(self.rows) + 1}=IFC{entity.upper()}({','.join(arguments)});")
        return f"#{len(self.rows)}"

    def guid(self, key: str) -> str:
        number = int.from_bytes(hashlib.sha256(f"{self.name}/{key}".encode()).digest()[:16], "big")
        return "'" + "".join(GUID_DIGITS[(number >> 6 * place) & 63] for place in range(21, -1, -1)) + "'"

    def named(self, entity: str, name: str, *arguments: str) -> str:
        return self.add(entity, self.guid(f"{entity}/{name}"), "$", f"'{name}'", "$", *arguments)

    def relate(self, kind: str, *arguments: str) -> None:
        self.add(f"Rel{kind}", self.guid(f"{kind}/{arguments}"), *"$$$", *arguments)

    def point(self, position: Sequence[float]) -> str:
        return self.add("CartesianPoint", reals(position))

    def direction(self, vector: Vector) -> str:
        return self.add("Direction", reals(vector))

    def frame(self, origin: Vector = ORIGIN, z: Vector = Z, x: Vector = X) -> str:
        return self.add("Axis2Placement3D", self.point(origin), self.direction(z), self.direction(x))

    def placement(self, origin: Vector = ORIGIN) -> str:
        return self.add("LocalPlacement", "$", self.frame(origin))

    def profile(self, kind: str, *sizes: float, unset: int = 0) -> str:
        return self.add(f"{kind}ProfileDef", ".AREA.", "$", "$", *map(real, sizes), *"$" * unset)

    def outline(self, corners: Sequence[Span]) -> str:
        points = [self.point(corner) for corner in corners]
        return self.add("ArbitraryClosedProfileDef", ".AREA.", "$", self.add("Polyline", listed([*points, points[0]])))

    def bar(self, profile: str, start: Vector, end: Vector, across: Vector | None = None) -> Solid:
        """`across` is the profile's x axis. By default it is level, and the profile's y axis points up."""
        along = heading(start, end)
        level = X if along[:2] == (0, 0) else (-along[1], along[0], 0)
        frame = self.frame(start, along, across or level)
        return Solid(self.add("ExtrudedAreaSolid", profile, frame, self.direction(Z), real(math.dist(start, end))))

    def box(self, x: Span, y: Span, z: Span) -> Solid:
        middle = ((x[0] + x[1]) / 2, (y[0] + y[1]) / 2)
        return self.bar(self.profile("Rectangle", x[1] - x[0], y[1] - y[0]), (*middle, z[0]), (*middle, z[1]))

    def cylinder(self, diameter: float, start: Vector, end: Vector) -> Solid:
        return self.bar(self.profile("Circle", diameter / 2), start, end)

    def revolved(self, profile: str, frame: str, radius: float, degrees: float) -> Solid:
        """Turns `profile` about the line x = `radius` of its plane."""
        axis = self.add("Axis1Placement", self.point((radius, 0, 0)), self.direction(Y))
        return Solid(self.add("RevolvedAreaSolid", profile, frame, axis, repr(math.radians(degrees))))

    def tube(self, diameter: float, route: Sequence[Vector], bend: float = 0, wall: float = 0) -> Solid:
        """A pipe along `route`, whose right angles are rounded with the radius `bend`. With no `wall` it is solid."""
        points = [route[0]]
        for before, corner, after in zip(route, route[1:], route[2:], strict=False):
            back, onward = heading(corner, before), heading(corner, after)
            inset = bend * (1 - math.sqrt(0.5))
            middle = moved(moved(corner, back, inset), onward, inset)
            points += [moved(corner, back, bend), middle, moved(corner, onward, bend)]
        points.append(route[-1])
        segments = ["IFCLINEINDEX((1,2))"]
        for first in range(2, len(points), 3):
            segments += [f"IFCARCINDEX(({first},{first + 1},{first + 2}))", f"IFCLINEINDEX(({first + 2},{first + 3}))"]
        point_list = self.add("CartesianPointList3D", listed([reals(point) for point in points]))
        curve = self.add("IndexedPolyCurve", point_list, listed(segments), ".F.")
        radii = real(diameter / 2), real(diameter / 2 - wall) if wall else "$"
        return Solid(self.add("SweptDiskSolid", curve, *radii, "$", "$"), "AdvancedSweptSolid")

    def product(self, entity: str, name: str, solids: Sequence[Solid], *rest: str) -> str:
        shape = "$"
        if solids:
            items = listed([solid.reference for solid in solids])
            body = self.add("ShapeRepresentation", self.body, "'Body'", f"'{solids[0].kind}'", items)
            shape = self.add("ProductDefinitionShape", "$", "$", listed([body]))
        return self.named(entity, name, "$", self.placement(), shape, *rest)

    def element(
        self, entity: str, name: str, *solids: Solid, material: str = "", system: str = "", storey: str = ""
    ) -> str:
        """It is in the first storey unless `storey` names another."""
        unset_attributes = {"Door": 6, "ElementAssembly": 3}.get(entity, 2)
        element = self.product(entity, name, solids, *"$" * unset_attributes)
        homes = {"storey": storey or next(iter(self.storeys)), "material": material, "system": system}
        for kind, home in homes.items():
            if home:
                self.members[kind, home].append(element)
        return element

    def assembly(self, name: str, parts: Sequence[str]) -> None:
        # Parts are in a storey only by way of their assembly.
        for (kind, _), members in self.members.items():
            if kind == "storey":
                members[:] = [member for member in members if member not in parts]
        self.relate("Aggregates", self.element("ElementAssembly", name), listed(parts))

    def room(self, name: str, solid: Solid) -> None:
        space = self.product("Space", name, [solid], "$", ".ELEMENT.", "$", "$")
        self.relate("Aggregates", next(iter(self.storeys.values())), listed([space]))

    def grid(self, xs: dict[str, float], ys: dict[str, float], overhang: float) -> None:
        """A line across the others at each of `xs` and `ys`, by its tag."""

        def line(*ends: Span) -> str:
            return self.add("Polyline", listed([self.point(end) for end in ends]))

        (west, east), (south, north) = ((min(at.values()) - overhang, max(at.values()) + overhang) for at in (xs, ys))
        us = {tag: line((x, south), (x, north)) for tag, x in xs.items()}
        vs = {tag: line((west, y), (east, y)) for tag, y in ys.items()}
        axes = [listed([self.add("GridAxis", f"'{tag}'", way[tag], ".T.") for tag in way]) for way in (us, vs)]
        curves = listed([self.add("GeometricCurveSet", listed([*us.values(), *vs.values()]))])
        drawn = self.add("ShapeRepresentation", self.footprint, "'FootPrint'", "'GeometricCurveSet'", curves)
        shape = self.add("ProductDefinitionShape", "$", "$", listed([drawn]))
        grid = self.named("Grid", "Grid", "$", self.placement(), shape, *axes, "$", ".RECTANGULAR.")
        self.members["storey", next(iter(self.storeys))].append(grid)

    def opening(self, host: str, name: str, solid: Solid, filler: str = "") -> None:
        opening = self.product("OpeningElement", name, [solid], "$", ".OPENING.")
        self.relate("VoidsElement", host, opening)
        if filler:
            self.relate("FillsElement", opening, filler)

    def connect(self, *chain: str) -> None:
        """Joins each element to the next by a pair of ports."""
        for source, sink in zip(chain, chain[1:], strict=False):
            outlet = self.product("DistributionPort", f"Outlet of {source} to {sink}", [], ".SOURCE.", "$", "$")
            inlet = self.product("DistributionPort", f"Inlet of {sink} from {source}", [], ".SINK.", "$", "$")
            self.relate("Nests", source, listed([outlet]))
            self.relate("Nests", sink, listed([inlet]))
            self.relate("ConnectsPorts", outlet, inlet, "$")

    def flags(self, elements: Sequence[str], property_set: str, **values: bool) -> None:
        properties = [
            self.add("PropertySingleValue", f"'{name}'", "$", f"IFCBOOLEAN({'.T.' if value else '.F.'})", "$")
            for name, value in values.items()
        ]
        self.relate(
            "DefinesByProperties", listed(elements), self.named("PropertySet", property_set, listed(properties))
        )

    def write(self, folder: Path) -> None:
        for (kind, name), members in self.members.items():
            if kind == "storey":
                self.relate("ContainedInSpatialStructure", listed(members), self.storeys[name])
            elif kind == "material":
                self.relate("AssociatesMaterial", listed(members), self.add("Material", f"'{name}'", "$", "$"))
            else:
                self.relate("AssignsToGroup", listed(members), "$", self.named("DistributionSystem", name, *"$$$"))
        lines = [
            "ISO-10303-21;",
            "HEADER;",
            "FILE_DESCRIPTION(('ViewDefinition [DesignTransferView]'),'2;1');",
            f"FILE_NAME('{self.name}.ifc','2026-01-01T00:00:00',(''),(''),'','Impinge example','');",
            "FILE_SCHEMA(('IFC4'));",
            "ENDSEC;",
            "DATA;",
            *self.rows,
            "ENDSEC;",
            "END-ISO-10303-21;",
        ]
        (folder / f"{self.name}.ifc").write_text("\n".join(lines) + "\n", encoding="ascii")
