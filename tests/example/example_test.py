"""Runs the program, which the variable IMPINGE names, on the example plant room."""

import json
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from typing import Any

MAKE = Path(__file__).resolve().parents[2] / "examples" / "plant_room" / "make.py"
FILES = ("structure.ifc", "services.ifc")

# The relation of each planted clash, and its depth in millimetres where the dimensions give one.
PLANTED = {
    ("Girder G1", "Supply duct"): ("partial", 50),
    ("Buffer tank", "East wall"): ("partial", 30),
    ("Column C1", "Switchboard"): ("partial", 50),
    ("Joist J1", "Light L1"): ("partial", 20),
    ("Cable tray", "Flow main insulation"): ("partial", 41.85),
    ("Cold water pipe", "Gas pipe"): ("partial", 18.2),
    ("Flue", "Supply duct"): ("partial", 150),
    ("North wall", "Outside air duct"): ("through", None),
    ("East wall", "Return main"): ("through", None),
    ("Cold water pipe", "Girder G1"): ("through", None),
    ("Junction box", "West wall"): ("contained", 150),
    ("Flow pump", "Flow pump (copy)"): ("duplicate", None),
}


class PlantRoom(unittest.TestCase):
    def setUp(self) -> None:
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)
        subprocess.run([sys.executable, MAKE, self.folder], check=True)

    def run_program(self, *arguments: str) -> subprocess.CompletedProcess[str]:
        command = [os.environ["IMPINGE"], *arguments]
        return subprocess.run(command, cwd=self.folder, capture_output=True, encoding="utf-8", check=False)

    def report(self, *arguments: str) -> Any:
        done = self.run_program(*arguments, "-o", "out.json")
        self.assertEqual((done.returncode, done.stderr), (0, ""))
        report = json.loads((self.folder / "out.json").read_text(encoding="utf-8"))
        self.assertEqual(report["unchecked"], [])
        return report

    def clashes(self, *flags: str) -> dict[tuple[str, ...], Any]:
        found = self.report("clash", *FILES, *flags)["clashes"]
        return {tuple(sorted((clash["a"]["name"], clash["b"]["name"]))): clash for clash in found}

    def test_the_planted_clashes_are_found_and_the_near_misses_only_touch(self) -> None:
        found = self.clashes("--touch")
        hard = {pair: clash["relation"] for pair, clash in found.items() if clash["status"] == "hard"}
        self.assertEqual(hard, {pair: relation for pair, (relation, _) in PLANTED.items()})
        for pair, (_, depth) in PLANTED.items():
            if depth is not None:
                self.assertAlmostEqual(found[pair]["depth"]["upper"] * 1000, depth, delta=1, msg=pair)
        self.assertEqual(found["East wall", "Flow main"]["relation"], "skin")
        self.assertEqual(found["Cable tray", "Return main"]["relation"], "gap")
        self.assertEqual(found["South wall", "Switchboard"]["relation"], "partial")
        self.assertEqual(found["Floor slab", "North wall"]["relation"], "flush")

    def test_it_shows_a_fix_an_opening_and_where_they_are(self) -> None:
        groups = self.report("clash", *FILES)["groups"]
        by_run = {group["fix"]["elements"][0]["name"]: group for group in groups if "fix" in group}
        duct, main = by_run["Supply duct"], by_run["Return main"]
        self.assertRegex(duct["fix"]["words"], "^lower it 50 mm and move it 150 mm toward grid 3")
        self.assertEqual(duct["location"], {"storey": "Ground floor", "grid": "B/4", "space": "Plant room"})
        self.assertEqual((main["fix"]["kind"], main["fix"]["hosts"][0]["name"]), ("opening", "East wall"))

    def test_the_intended_overlaps_are_hidden_by_their_relations(self) -> None:
        intended = {("Plant room door", "South wall"), ("Flow main", "Flow main insulation")}
        intended |= {("Girder G1", "Joist J1"), ("Girder G1", "Joist J2")}
        intended |= {(f"{run} {pipe}", f"{run} valve") for run in ("Flow", "Return") for pipe in ("bend", "riser")}
        self.assertEqual(self.clashes("--no-exclusions").keys() - PLANTED.keys(), intended)

    def test_inspect_describes_each_element_and_exports_it(self) -> None:
        elements = self.report("inspect", *FILES, "-o", "room.glb", "-o", "room.obj")["elements"]
        (slab,) = (element for element in elements if element["name"] == "Floor slab")
        described = [slab[key] for key in ("type", "file", "storey", "mesh", "triangles")]
        self.assertEqual(described, ["IfcSlab", "structure.ifc", "Ground floor", "closed", 12])
        self.assertAlmostEqual(slab["volume"], 8.4 * 6.4 * 0.25)
        for export in ("room.glb", "room.obj"):
            for element, copy in zip(elements, self.report("inspect", export)["elements"], strict=True):
                self.assertEqual(copy["id"], element["id"])
                for got, wanted in zip(copy["min"] + copy["max"], element["min"] + element["max"], strict=True):
                    self.assertAlmostEqual(got, wanted, delta=1e-6)

    def test_inspect_refuses_without_touching_a_file(self) -> None:
        kept = self.folder / "kept.obj"
        kept.write_text("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n", encoding="ascii")
        before = kept.read_bytes()
        for arguments, cause in (
            (("absent.ifc",), "absent.ifc: cannot read"),
            (("kept.obj",), "is an input"),
            (("structure.ifc", "-o", "out.txt"), "must end in .json, .glb or .obj"),
            (("structure.ifc", "--align", "sideways"), "auto, local or map"),
        ):
            done = self.run_program("inspect", *arguments, "-o", "kept.obj")
            self.assertEqual(done.returncode, 2)
            self.assertIn(cause, done.stderr)
            self.assertEqual(kept.read_bytes(), before)


if __name__ == "__main__":
    unittest.main()
