import json
import pickle
import subprocess
import sys
import zipfile
from datetime import date
from pathlib import Path

import pandas
import pytest
from samples import Cuboid

import impinge

WALL, BEAM = Cuboid((0, 0, 0), (4, 0.2, 3)), Cuboid((1, 0.16, 1), (1.2, 2, 1.4))


def test_meshes_in_memory() -> None:
    mesh = impinge.Mesh(BEAM)
    beams = [impinge.Element("deep", mesh), impinge.Element("near", mesh, (0.1, 0.06, 0))]
    report = impinge.clash(beams, against={"wall": WALL}, clearance="50mm")
    assert [(one.a_name, one.b_name, one.status) for one in report] == [
        ("deep", "wall", "hard"),
        ("near", "wall", "clearance"),
    ]
    assert (report[0].distance, report[0].volume, report[1].distance) == pytest.approx((-0.04, 0.0032, 0.02))
    assert report[0].separation == pytest.approx((0, 0.04, 0))
    assert len(impinge.clash(WALL, BEAM, tolerance=0.05)) == 0


def test_exclusions_are_counted() -> None:
    for report in (
        impinge.clash({"wall": WALL, "beam": BEAM}, exclude_elements=[("beam", "wall")]),
        impinge.clash({"wall": WALL, "beam": BEAM}, exclude_types=[("Name=beam", "Name*=all")]),
    ):
        assert len(report) == 0 and list(report.hidden.values()) == [1]


def test_results_go_into_pandas() -> None:
    report = impinge.clash(WALL, BEAM)
    pandas.testing.assert_frame_equal(pandas.DataFrame(report), report.to_pandas())
    assert report.to_pandas().distance_kind.tolist() == ["mesh"]
    assert impinge.clash(WALL).to_pandas().query("status == 'hard'").empty


def test_files_give_what_the_command_gives(plant_room: list[str]) -> None:
    command = ["clash", plant_room[1], "--against", plant_room[0], "--rules", "disciplines", "-o", "command.json"]
    subprocess.run([sys.executable, "-m", "impinge", *command], check=True)
    report = impinge.clash(Path(plant_room[1]), against=plant_room[0], rules="disciplines")
    assert len(report) > 0 and report.to_dict() == json.loads(Path("command.json").read_text())


def test_files_and_meshes_mix(plant_room: list[str]) -> None:
    report = impinge.clash({"crate": Cuboid((0.1, 0.1, -0.1), (0.3, 0.3, 0.1))}, against=plant_room, b="IfcSlab")
    assert [(one.a_name, one.b_name) for one in report] == [("crate", "Floor slab")]


def test_a_pickled_report_writes_every_format(plant_room: list[str]) -> None:
    report = impinge.clash(plant_room)
    copy = pickle.loads(pickle.dumps(report))
    assert list(copy) == list(report)
    copy.write(*(f"report.{kind}" for kind in ("json", "csv", "xlsx", "bcf", "html")), bcf_version="3.0")
    assert json.loads(Path("report.json").read_text()) == report.to_dict()
    assert len(pandas.read_csv("report.csv")) == len(report) and zipfile.is_zipfile("report.xlsx")
    with zipfile.ZipFile("report.bcf") as archive:
        assert sum(name.endswith("markup.bcf") for name in archive.namelist()) == len(report.groups)


def test_a_pickled_report_draws_the_same_page(tmp_path: Path) -> None:
    # No wall has an opening here: a boolean's cells are not pickled, so its overlaps may be drawn in another order.
    beam, turned = impinge.Mesh(BEAM), impinge.Pose.from_axis_angle((0, 1, 0), 0.3, (1, 0, 0))
    report = impinge.clash({"wall": WALL}, against=[impinge.Element("a", beam), impinge.Element("b", beam, turned)])
    report.write(tmp_path / "original.html")
    pickle.loads(pickle.dumps(report)).write(tmp_path / "copy.html")
    assert len(report) == 2 and (tmp_path / "copy.html").read_bytes() == (tmp_path / "original.html").read_bytes()


def test_decisions_carry_over() -> None:
    other = Cuboid((3, 0.1, 1), (3.2, 2, 1.4))
    first = impinge.clash({"wall": WALL, "beam": BEAM, "other": other})
    decided = first.decide([one.id for one in first], "approved", comment="by design")
    second = impinge.clash({"wall": WALL, "beam": BEAM}, previous=decided)
    assert [(one.state, one.decision, one.comment) for one in second] == [("active", "approved", "by design")]
    assert [one.reason for one in second.not_retested] == ["Mesh other is no longer in the models"]
    assert first[0].decision == "open"


def test_decisions_merge_and_are_never_written_over(tmp_path: Path) -> None:
    blank = impinge.clash({"wall": WALL, "beam": BEAM})
    blank.decide(blank[0].id, "approved", comment="sleeved", author="Structure").write(tmp_path / "week.json")
    ours = blank.decide(blank[0].id, assignee="Heating", due=date(2026, 3, 20)).regroup(
        blank[0].id, "name", title="Hall"
    )
    ours.write(tmp_path / "week.json", tmp_path / "none.csv", only={"assignee": "Power"})
    both = blank.merge(tmp_path / "week.json")
    assert (both[0].decision, both[0].assignee, both[0].due) == ("approved", "Heating", "2026-03-20")
    assert [(one.author, one.comment) for one in both[0].history if one.comment] == [("Structure", "sleeved")]
    assert both.groups[0].title == "Hall" and pandas.read_csv(tmp_path / "none.csv").empty


def test_a_group_with_a_service_has_a_fix(plant_room: list[str]) -> None:
    report = impinge.clash(plant_room, rules="disciplines")
    moves = [fix for fix in report.fixes.values() if fix.kind == "move"]
    assert moves and all(fix.move and fix.elements and fix.words for fix in moves)


def test_what_is_not_checked_is_a_warning(tmp_path: Path) -> None:
    (tmp_path / "wire.obj").write_text("o wire\nv 0 0 0\nv 1 1 1\nv 1 0 0\nl 1 2\no sheet\nf 1 2 3\n")
    with pytest.warns(impinge.UncheckedWarning, match="could not be checked"):
        report = impinge.clash(tmp_path / "wire.obj")
    assert [one.id for one in report.unchecked] == ["wire"]


def test_bad_input_names_its_cause(tmp_path: Path) -> None:
    (tmp_path / "page.ifc").write_text("<!DOCTYPE html>")
    with pytest.raises(ValueError, match="page.ifc"):
        impinge.clash(tmp_path / "page.ifc")
    with pytest.raises(FileNotFoundError, match="none.ifc"):
        impinge.clash(tmp_path / "none.ifc")
    with pytest.raises(ValueError, match="no model"):
        impinge.clash(WALL, against=[])
    with pytest.raises(ValueError, match="tolerance"):
        impinge.clash(WALL, BEAM, tolerance="2")
    with pytest.raises(ValueError, match="tolerance"):
        impinge.clash(WALL, BEAM, tolerance=-1)
    with pytest.raises(ValueError, match="pdf"):
        impinge.clash(WALL, BEAM).write(tmp_path / "report.pdf")
    with pytest.raises(OSError, match="report.json"):
        impinge.clash(WALL, BEAM).write(tmp_path / "page.ifc" / "report.json")
