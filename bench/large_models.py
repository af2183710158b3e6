#!/usr/bin/env python3
"""Time `impinge clash`, from IFC file to JSON, on models that this script writes, and check its answers.

Ten times the elements may cost at most 13 times the CPU time and 11 times the memory, and one element of 200,000
triangles must not stall a run. The exit status is 1 if an answer is wrong; a missed target is only printed.
"""

import argparse
import json
import math
import multiprocessing
import os
import random
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent
sys.dont_write_bytecode = True
sys.path.insert(0, str(ROOT / "examples" / "plant_room"))

from ifc_writer import Model, Solid, listed, reals  # noqa: E402

ELEMENTS_PER_BAY = 10
CLASHES_PER_BAY = 2


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def add_bay(model: Model, number: int, x: float, y: float, dice: random.Random) -> None:
    """Sizes vary, so that no two bays can share a mesh. One pipe misses its hole, and the duct hits the beam."""

    def add(entity: str, name: str, solid: Solid) -> str:
        return model.element(entity, f"{name} {number}", solid)

    span, height = dice.uniform(4000, 4900), dice.uniform(2900, 3200)
    add("Slab", "Slab", model.box((x, x + 5000), (y, y + 5000), (-dice.uniform(200, 300), 0)))
    wall = add("Wall", "Wall", model.box((x, x + span), (y + 2000, y + 2200), (0, height)))
    model.opening(wall, f"Hole {number}", model.cylinder(200, (x + 900, y + 1900, 900), (x + 900, y + 2300, 900)))
    for side, at in enumerate((x + 200, x + span - 200)):
        add("Column", f"Column {side}", model.cylinder(dice.uniform(200, 300), (at, y + 500, 0), (at, y + 500, height)))
    section = model.profile("IShape", 200, 400, 10, 15, unset=3)
    add("Beam", "Beam", model.bar(section, (x, y + 500, height + 200), (x + span, y + 500, height + 200)))
    for lane, at in enumerate((x + 900, x + 1500)):
        bore = model.profile("CircleHollow", dice.uniform(30, 60), 4)
        add("PipeSegment", f"Pipe {lane}", model.bar(bore, (at, y + 1000, 900), (at, y + 4000, 900)))
    top = height + dice.uniform(5, 12)
    add("DuctSegment", "Duct", model.box((x + 2000, x + 2600), (y + 100, y + 1500), (top - 400, top)))
    add("LightFixture", "Light", model.box((x + 1000, x + span / 2), (y + 3000, y + 3200), (2700, 2780)))
    add("Furniture", "Cabinet", model.box((x + 3000, x + 3800), (y + 2200, y + 2800), (0, dice.uniform(800, 2000))))


def write_bays(folder: Path, elements: int) -> None:
    model, dice, bays = Model("model", {"Level": 0}), random.Random(1), elements // ELEMENTS_PER_BAY
    columns = math.isqrt(bays)
    for bay in range(bays):
        add_bay(model, bay, 5000 * (bay % columns), 5000 * (bay // columns), dice)
    model.write(folder)


def write_pump(folder: Path, triangles: int) -> None:
    """A ribbed ring, concave nearly everywhere. It is 30 mm into a wall, and a pipe runs through it."""
    around, across = 5 * math.isqrt(triangles // 40), 4 * math.isqrt(triangles // 40) + 4
    points, faces = [], []
    for i in range(around):
        for j in range(across):
            u, v = math.tau * i / around, math.tau * j / across
            tube = 140 + 10 * math.cos(24 * u)
            reach = 400 + tube * math.cos(v)
            points.append(reals((reach * math.cos(u), reach * math.sin(u), 1000 + tube * math.sin(v))))
            a, b, c, d = (
                (i + di) % around * across + (j + dj) % across + 1 for di, dj in ((0, 0), (1, 0), (1, 1), (0, 1))
            )
            faces += [f"({a},{b},{c})", f"({a},{c},{d})"]
    model = Model("model", {"Level": 0})
    point_list = model.add("CartesianPointList3D", listed(points))
    casing = model.add("TriangulatedFaceSet", point_list, "$", ".T.", listed(faces), "$")
    model.element("Pump", "Pump", Solid(casing, "Tessellation"))
    model.element("Wall", "Wall", model.box((520, 720), (-2000, 2000), (0, 3000)))
    model.element("PipeSegment", "Clashing pipe", model.cylinder(60, (-400, 0, 0), (-400, 0, 2000)))
    model.element("PipeSegment", "Clear pipe", model.cylinder(300, (0, 0, 0), (0, 0, 2000)))
    model.write(folder)


def run_case(program: Path, write: Callable[[Path, int], None], size: int, clashes: int, runs: int) -> Cost:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        # A child's peak memory starts at its parent's, so the model is made in a process of its own.
        writer = multiprocessing.Process(target=write, args=(folder, size))
        writer.start()
        writer.join()
        costs = []
        for _ in range(runs):
            command = [str(program), "clash", "model.ifc", "--threads", "1", "-o", "out.json"]
            with subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL) as child:
                usage = os.wait4(child.pid, 0)[2]
            costs.append(Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024))
        report = json.loads((folder / "out.json").read_text(encoding="utf-8"))
    if len(report["clashes"]) != clashes or report["unchecked"]:
        sys.exit(f"wrong: {len(report['clashes'])} clashes for {clashes}, and {len(report['unchecked'])} unchecked")
    estimates = sum(clash["distance_kind"] == "estimate" for clash in report["clashes"])
    best = min(costs)
    print(f"{best.seconds:7.2f} s {best.megabytes:6.0f} MB  {clashes:,} clashes, {estimates:,} of them estimates")
    return best


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--program", type=Path, default=ROOT / "build/release/bin/impinge")
    parser.add_argument("--smoke", action="store_true", help="a hundredth of each size, once: the ratios mean nothing")
    arguments = parser.parse_args()
    program, (share, runs) = arguments.program.resolve(), (100, 1) if arguments.smoke else (1, 2)

    print(f"{f'{200_000 // share:,} triangles':>18}", end="", flush=True)
    run_case(program, write_pump, 200_000 // share, 2, runs)
    costs = []
    for elements in (10_000 // share, 100_000 // share):
        print(f"{f'{elements:,} elements':>18}", end="", flush=True)
        costs.append(run_case(program, write_bays, elements, elements // ELEMENTS_PER_BAY * CLASHES_PER_BAY, runs))
    small, large = costs
    print(
        f"Ten times the elements: {large.seconds / small.seconds:.1f} times the time (at most 13), "
        f"{large.megabytes / small.megabytes:.1f} times the memory (at most 11)"
    )


if __name__ == "__main__":
    main()
