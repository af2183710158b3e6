"""Times IfcOpenShell from files to JSON, called as IfcClash calls it, and then judges both sides on its meshes."""

import json
import os
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any

import ifcopenshell
import ifcopenshell.geom
import numpy as np
from clash_job import TOLERANCE, Job, job_from_arguments
from judge import Key, Triangles, judge

KERNEL = os.environ.get("IMPINGE_BENCH_KERNEL", "hybrid-cgal-simple-opencascade")
NOT_PHYSICAL = ("IfcFeatureElement", "IfcVirtualElement")


def run_peer(job: Job, output: Path) -> tuple[set[frozenset[Key]], dict[Key, Triangles], float]:
    """The pairs that it lists, its meshes, and the CPU time without the copying of those."""
    start = time.process_time()
    tree = ifcopenshell.geom.tree()
    models = {file.name: ifcopenshell.open(str(file)) for file in job.files}
    file_names = {model.wrapped_data.file_pointer(): name for name, model in models.items()}
    elements: list[Any] = []
    meshes: dict[Key, Triangles] = {}
    for name, model in models.items():
        physical = [item for item in model.by_type("IfcElement") if not any(map(item.is_a, NOT_PHYSICAL))]
        elements += physical
        shapes = ifcopenshell.geom.iterator(
            ifcopenshell.geom.settings(), model, job.threads, include=physical, geometry_library=KERNEL
        )
        more = bool(physical) and shapes.initialize()
        while more:
            shape = shapes.get()
            paused = time.process_time()
            triangles = triangles_of(shape)
            start += time.process_time() - paused
            if len(triangles):  # its tree crashes on an empty mesh
                meshes[name, shape.guid] = triangles
                tree.add_element(shape)
            more = shapes.next()

    def key(element: Any) -> Key:
        return file_names[element.file_pointer()], element.get_argument(0)

    clashes = tree.clash_intersection_many(elements, elements, tolerance=TOLERANCE, check_all=True)
    listed = [
        {"a": key(clash.a), "b": key(clash.b), "p1": list(clash.p1), "distance": clash.distance} for clash in clashes
    ]
    output.write_text(json.dumps(listed))
    seconds = time.process_time() - start
    return {frozenset((clash["a"], clash["b"])) for clash in listed}, meshes, seconds


def triangles_of(shape: Any) -> Triangles:
    placement = np.array(shape.transformation.matrix).reshape(4, 4)
    vertices = np.array(shape.geometry.verts).reshape(-1, 3) @ placement[:3, :3] + placement[3, :3]
    triangles: Triangles = vertices[np.array(shape.geometry.faces, dtype=int).reshape(-1, 3)]
    return triangles


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        job = job_from_arguments(Path(folder))
        output = Path(folder, "report.json")
        pairs, meshes, seconds = run_peer(job, output)
        subprocess.run(job.impinge_command(output), capture_output=True, check=True)
        verdicts = judge(json.loads(output.read_text())["clashes"], pairs, meshes)
    print(json.dumps({"seconds": seconds} | verdicts))


if __name__ == "__main__":
    main()
