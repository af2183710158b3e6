import pickle
from pathlib import Path

import pytest
from samples import Cuboid

import impinge

WALL, DUCT = Cuboid((0, 0, 0), (4, 0.2, 3)), Cuboid((1, -2, 1), (1.6, 2, 1.3))

CORRIDOR = """ISO-10303-21;HEADER;FILE_SCHEMA(('IFC4'));ENDSEC;DATA;
#1=IFCSIUNIT(*,.LENGTHUNIT.,$,.METRE.);#2=IFCUNITASSIGNMENT((#1));#3=IFCPROJECT('p',$,'P',$,$,$,$,$,#2);
#4=IFCRECTANGLEPROFILEDEF(.AREA.,$,$,8.,2.);#5=IFCDIRECTION((0.,0.,1.));#6=IFCEXTRUDEDAREASOLID(#4,$,#5,3.);
#7=IFCSHAPEREPRESENTATION($,'Body','SweptSolid',(#6));#8=IFCPRODUCTDEFINITIONSHAPE($,$,(#7));
#9=IFCSPACE('s',$,'Corridor',$,$,$,#8,$,$,$,$);#10=IFCBUILDINGSTOREY('l',$,'Ground',$,$,$,$,$,$,0.);
ENDSEC;END-ISO-10303-21;"""


def test_openings_of_meshes(tmp_path: Path) -> None:
    schedule = impinge.openings({"duct": DUCT}, against={"wall": WALL}, margin="50mm")
    (hole,) = schedule.openings
    assert hole.host is not None
    assert (hole.status, hole.host.name, hole.services[0].name, hole.diameter) == ("missing", "wall", "duct", None)
    assert (hole.width, hole.height, hole.depth) == pytest.approx((0.7, 0.4, 0.2))
    assert schedule.to_pandas().status.tolist() == ["missing"]
    schedule.write(tmp_path / "voids.ifc", tmp_path / "holes.bcf")
    assert impinge.inspect(tmp_path / "voids.ifc").elements[0].volume == pytest.approx(0.7 * 0.4 * 0.2)
    with pytest.raises(ValueError, match="margin"):
        impinge.openings({"duct": DUCT}, against={"wall": WALL}, margin=-1)


def test_inspect(plant_room: list[str]) -> None:
    found = impinge.inspect(plant_room)
    assert len(found.to_pandas()) == len(found.elements) > 0
    assert "structure.ifc" in str(found)
    found.write("model.json", "model.glb")
    assert len(impinge.inspect("model.glb").elements) == len(found.elements)
    with pytest.raises(ValueError, match="input"):
        impinge.inspect("model.glb").write("model.glb")


@pytest.mark.filterwarnings("ignore::impinge.UncheckedWarning")
def test_a_report_on_a_space_pickles(tmp_path: Path) -> None:
    (tmp_path / "corridor.ifc").write_text(CORRIDOR)
    (tmp_path / "rules.toml").write_text('version = 1\n[[rule]]\nname = "Headroom"\nmode = "zone"\nheight = "2.1m"\n')
    report = impinge.clash(tmp_path / "corridor.ifc", {"duct": DUCT}, rules=tmp_path / "rules.toml")
    assert [(one.a_name, one.relation, one.storey) for one in report] == [("Corridor", "zone", "Ground")]
    copy = pickle.loads(pickle.dumps(report))
    copy.write(tmp_path / "copy.bcf", tmp_path / "copy.html")
    assert copy.to_dict() == report.to_dict()
