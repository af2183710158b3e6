"""agreement.py PROGRAM: holds `impinge robot` against Pinocchio. Run it with the Python of the peer's conda prefix.

It loads every URDF of example-robot-data. For Panda, UR5 and Talos it compares the distance of random states among
boxes, and the pose of each link.
"""

import json
import subprocess
import sys
import tempfile
import xml.etree.ElementTree as ElementTree
from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np
import peer
import pinocchio as pin
from peer import Floats

COMPARED = {
    "Panda": ("panda_description/urdf/panda.urdf", "panda_description/srdf/panda.srdf"),
    "UR5": ("ur_description/urdf/ur5_robot.urdf", "ur_description/srdf/ur5.srdf"),
    "Talos": ("talos_data/robots/talos_reduced.urdf", "talos_data/srdf/talos.srdf"),
}
BOXES = np.array([[0.7, 0, 0.4, 0.1, 0.5, 0.02], [-0.5, 0.6, 0, 0.05, 0.05, 1.5]])


def variables_of(urdf: Path) -> list[str]:
    several = {"floating": ["/x", "/y", "/z", "/roll", "/pitch", "/yaw"], "planar": ["/x", "/y", "/yaw"], "fixed": []}
    joints = [joint for joint in ElementTree.parse(urdf).findall("joint") if joint.find("mimic") is None]
    return [joint.attrib["name"] + end for joint in joints for end in several.get(joint.attrib["type"], [""])]


def measure(urdf: Path, states: Floats, bodies: list[Any], *flags: str | Path, base: tuple[str, ...] = ()) -> Any:
    """The states of the report. Raises ValueError with the program's message."""
    with tempfile.TemporaryDirectory() as name:
        table, scene, report = (Path(name, file) for file in ("q.csv", "scene.json", "report.json"))
        np.savetxt(table, states, delimiter=",", header=",".join([*base, *variables_of(urdf)]))
        scene.write_text(json.dumps({"bodies": [body | {"motion": "static"} for body in bodies]}))
        command = [sys.argv[1], "robot", urdf, "--states", table, "--scene", scene, "-o", report, *flags]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        if done.returncode != 0:
            raise ValueError(done.stderr.strip().replace(f"{peer.ROBOTS}/", ""))
        return json.loads(report.read_text())["states"]


def load_all() -> None:
    files, refused = sorted(peer.ROBOTS.rglob("*.urdf")), 0
    base = ("base/x", "base/y", "base/yaw")  # so that a robot of one piece has a state
    for urdf in files:
        try:
            measure(urdf, np.zeros((1, 3 + len(variables_of(urdf)))), [], "--base", "planar", base=base)
        except ValueError as error:
            refused += 1
            print(error)
    print(f"{len(files) - refused} of {len(files)} files were read and measured")


def full_state(model: Any, urdf: Path, state: Floats) -> Floats:
    """Pinocchio gives a mimic joint a variable of its own."""
    values = dict(zip(variables_of(urdf), state, strict=True))
    for joint in ElementTree.parse(urdf).findall("joint"):
        if (mimic := joint.find("mimic")) is not None and mimic.attrib["joint"] in values:
            lead = values[mimic.attrib["joint"]]
            values[joint.attrib["name"]] = lead * float(mimic.get("multiplier", 1)) + float(mimic.get("offset", 0))
    return np.array([values[name] for name in model.names[1:]])


def pose_error(model: Any, urdf: Path, states: Floats) -> float:
    """Each link in turn is given a point for its only shape, far from its origin so that a wrong turn shows."""
    tree, data, worst, point = ElementTree.parse(urdf), model.createData(), 0.0, np.array([0.5, 0.7, 0.9])
    for link in tree.findall("link"):
        for shape in link.findall("collision"):
            link.remove(shape)
    probe = ElementTree.XML('<collision><origin xyz=".5 .7 .9"/><geometry><sphere radius="0"/></geometry></collision>')
    for link in tree.findall("link"):
        frame = model.getFrameId(link.attrib["name"], pin.BODY)
        if model.frames[frame].parentJoint == 0:
            continue
        link.append(probe)
        with tempfile.NamedTemporaryFile(suffix=".urdf") as file:
            tree.write(file.name)
            floor = {"name": "floor", "shape": {"type": "halfspace", "normal": [0, 0, 1], "offset": -9}}
            found = measure(Path(file.name), states, [floor])
        link.remove(probe)
        for state, answer in zip(states, found, strict=True):
            pin.framesForwardKinematics(model, data, full_state(model, urdf, state))
            worst = max(worst, float(np.abs(data.oMf[frame].act(point) - answer["point_a"]).max()))
    return worst


def compare(name: str, urdf_name: str, srdf_name: str) -> None:
    model, geometry = peer.load(urdf_name, srdf_name, BOXES)
    urdf, data, shapes = peer.ROBOTS / urdf_name, model.createData(), geometry.createData()
    for request in shapes.distanceRequests:
        request.gjk_tolerance = 1e-12
    places = [model.joints[model.getJointId(joint)].idx_q for joint in variables_of(urdf)]
    states = np.random.default_rng(1).uniform(model.lowerPositionLimit, model.upperPositionLimit, (200, model.nq))
    states = states[:, places]
    boxes = [{"position": list(box[:3]), "shape": {"type": "box", "half_extents": list(box[3:])}} for box in BOXES]
    bodies = [box | {"name": f"box{n}"} for n, box in enumerate(boxes)]
    kinds: Counter[str] = Counter()
    worst = 0.0
    for state, ours in zip(states, measure(urdf, states, bodies, "--srdf", peer.ROBOTS / srdf_name), strict=True):
        q = full_state(model, urdf, state)
        theirs = shapes.distanceResults[pin.computeDistances(model, data, geometry, shapes, q)].min_distance
        if ours["distance"] > 0 and abs(theirs - ours["distance"]) < 1e-6:
            kinds["apart, and equal"] += 1
            worst = max(worst, abs(theirs - ours["distance"]))
        elif ours["distance"] <= theirs + 1e-6 and theirs <= 1e-9:
            kinds["in overlap for both, where Pinocchio gives 0 or the depth of one triangle"] += 1
        elif ours["distance"] < 0 and peer.is_buried(model, geometry, q):
            kinds["with one shape inside another, which Pinocchio calls apart"] += 1
        else:
            kinds["UNEXPLAINED"] += 1
            print(f"  {ours['a']} and {ours['b']}: {ours['distance']} against {theirs}")
    print(f"{name}: poses within {pose_error(model, urdf, states[:20]):.1e} m, and gaps within {worst:.1e} m")
    for kind, count in kinds.items():
        print(f"  {count} states {kind}")


if __name__ == "__main__":
    load_all()
    for robot, files in COMPARED.items():
        compare(robot, *files)
