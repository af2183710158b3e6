"""The models that the clash benchmarks write for themselves."""

import math
import random
import re
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "examples" / "plant_room"))

from ifc_writer import Model, Vector, listed, reals


def write_rebar(folder: Path, across: int, growth: float = 0) -> Path:
    """`across` squared stirrups in one slab, each its own swept disk, and `growth` mm longer than the last."""
    model = Model("rebar", {"Level": 0})
    model.element("Slab", "Slab", model.box((0, 600 * across), (0, 300 * across), (0, 400)))
    for number in range(across * across):
        x, y = 50 + 600 * (number % across), 150 + 300 * (number // across)
        far = x + 400 + growth * number
        route: list[Vector] = [(x + 180, y, 50), (far, y, 50), (far, y, 350), (x, y, 350), (x, y, 50), (x + 160, y, 50)]
        model.product("ReinforcingBar", f"Stirrup {number}", [model.tube(12, route, bend=30)], *"$" * 7)
    model.write(folder)
    return folder / "rebar.ifc"


def write_copies(folder: Path, source: Path, copies: int) -> Path:
    """The elements of `source`, a file of tessellations, again and again, 2 m apart and with no mesh instanced."""
    head, rest = source.read_text().split("DATA;\n")
    rows = [row for row in rest.splitlines() if row.startswith("#")]
    project = next(place for place, row in enumerate(rows) if "=IFCPROJECT(" in row) + 1
    own = {row.split("=")[0] for row in rows[project:]}
    lines = rows[:project]
    for copy in range(copies):
        first = 1_000_000 * (copy + 1)
        lines += [
            f"#{first}=IFCCARTESIANPOINT(({2 * copy}.,0.,0.));",
            f"#{first + 1}=IFCAXIS2PLACEMENT3D(#{first},$,$);",
        ]
        numbers = {old: f"#{first + int(old[1:])}" for old in own}
        for row in rows[project:]:
            line = "".join(numbers.get(piece, piece) for piece in re.split(r"(#\d+)", row))
            line = re.sub(r"IFCLOCALPLACEMENT\(.*\)", f"IFCLOCALPLACEMENT($,#{first + 1})", line)
            lines.append(re.sub(r"(=IFC\w+\(')[\w$]{4}(?=[\w$]{18}')", rf"\g<1>{copy:04}", line))
    path = folder / f"copies_{copies}.ifc"
    path.write_text(head + "DATA;\n" + "\n".join(lines) + "\nENDSEC;\nEND-ISO-10303-21;\n")
    return path


def write_knots(folder: Path, pairs: int) -> Path:
    """Pairs of the mesh rows' torus knot, of 20,000 triangles, in random poses. About half of them overlap."""
    along, around = 500, 20
    points, faces = [], []
    for i in range(along):
        t = math.tau * i / along
        reach, (sine, cosine) = 2 + math.cos(3 * t), (math.sin(2 * t), math.cos(2 * t))
        centre = (reach * cosine, reach * sine, math.sin(3 * t))
        inward = 3 * math.sin(3 * t)
        x, y, z = -inward * cosine - 2 * reach * sine, -inward * sine + 2 * reach * cosine, 3 * math.cos(3 * t)
        level, whole = math.hypot(x, y), math.hypot(x, y, z)
        side = (y / level, -x / level, 0)
        up = (-x * z / level / whole, -y * z / level / whole, level / whole)
        for j in range(around):
            u, v = 0.35 * math.cos(math.tau * j / around), 0.35 * math.sin(math.tau * j / around)
            points.append(reals([1000 * (centre[k] + side[k] * u + up[k] * v) for k in range(3)]))
            a, b, c, d = (
                (i + di) % along * around + (j + dj) % around + 1 for di, dj in ((0, 0), (1, 0), (1, 1), (0, 1))
            )
            faces += [f"({a},{b},{c})", f"({a},{c},{d})"]
    model, dice = Model("knots", {"Level": 0}), random.Random(1)
    knot = model.add(
        "TriangulatedFaceSet", model.add("CartesianPointList3D", listed(points)), "$", ".T.", listed(faces), "$"
    )
    body = model.add("ShapeRepresentation", model.body, "'Body'", "'Tessellation'", listed([knot]))
    shape = model.add("ProductDefinitionShape", "$", "$", listed([body]))

    def direction() -> Vector:
        return (dice.gauss(0, 1), dice.gauss(0, 1), dice.gauss(0, 1))

    for pair in range(pairs):
        at = (30_000 * pair + dice.uniform(-5000, 5000), dice.uniform(-5000, 5000), dice.uniform(-5000, 5000))
        for number, frame in enumerate((model.frame((30_000 * pair, 0, 0)), model.frame(at, direction(), direction()))):
            model.named(
                "Member", f"Knot {pair}.{number}", "$", model.add("LocalPlacement", "$", frame), shape, "$", "$"
            )
    model.write(folder)
    return folder / "knots.ifc"
