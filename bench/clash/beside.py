"""The figures beside the clash rows: what is hard for us in other ways than a whole building is."""

import json
import subprocess
import sys
import tempfile
from dataclasses import replace
from pathlib import Path
from typing import Any

from clash_job import Job, cpu_seconds_of_children, job_from_arguments
from made_models import write_copies, write_knots, write_rebar

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from large_models import CLASHES_PER_BAY, ELEMENTS_PER_BAY, run_case, write_bays


def least_time(command: list[str], folder: Path, runs: int) -> float:
    """In CPU seconds. An earlier report in `folder` would be read for its decisions."""
    seconds = []
    for _ in range(runs):
        for earlier in folder.glob("report.*"):
            earlier.unlink()
        start = cpu_seconds_of_children()
        subprocess.run(command, capture_output=True, check=True)
        seconds.append(cpu_seconds_of_children() - start)
    return min(seconds)


def timed(job: Job, folder: Path, *flags: str, runs: int = 2) -> tuple[float, Any]:
    """The least CPU time, and the report."""
    output = folder / "report.json"
    return least_time(job.impinge_command(output, *flags), folder, runs), json.loads(output.read_text())


def is_proven(clash: Any) -> bool:
    return bool(clash["depth"]["upper"] - clash["depth"]["lower"] <= 1e-4)


def in_the_browser(job: Job, folder: Path) -> dict[str, float]:
    """Both read the files, check all pairs and write the JSON and HTML reports. The page's time is by the clock."""
    viewer = Path(__file__).resolve().parents[2] / "viewer"
    if not (viewer.parent / "build/web/impinge.html").exists() or not (viewer / "node_modules").exists():
        print("The browser's check was not timed: run `.ci/run web` first.", file=sys.stderr)
        return {}
    command = ["node", str(viewer / "test/checker/time.js"), *map(str, job.files)]
    page = min(float(subprocess.run(command, capture_output=True, check=True).stdout) for _ in range(2))
    plain = [job.program, "clash", *map(str, job.files), "--threads", "1"]
    program = least_time([*plain, "-o", str(folder / "report.json"), "-o", str(folder / "report.html")], folder, 2)
    return {"in Chromium, seconds": page, "that against the program, limit 2": page / program}


def beside_schependomlaan(job: Job, folder: Path) -> dict[str, float]:
    small, large = (
        run_case(Path(job.program), write_bays, size, size // ELEMENTS_PER_BAY * CLASHES_PER_BAY, 1)
        for size in (10_000, 100_000)
    )
    knots = timed(replace(job, files=[write_knots(folder, 240)]), folder, runs=1)[1]["clashes"]
    first_knots = sorted(knots, key=lambda clash: float(clash["a"]["name"].split()[1]))[:100]
    figures = {
        "100,000 elements, seconds": large.seconds,
        "their time over that of 10,000, limit 13": large.seconds / small.seconds,
        "their memory over that of 10,000, limit 11": large.megabytes / small.megabytes,
        f"depths proven of {len(first_knots)} overlapping knots, target 99": sum(map(is_proven, first_knots)),
    } | in_the_browser(job, folder)
    showers = job.files[0].with_name("part_two_shower_heads.ifc")
    if not showers.exists():
        return figures
    one, report = timed(replace(job, files=[showers]), folder)
    hundred, copies = timed(replace(job, files=[write_copies(folder, showers, 100)]), folder)
    if len(copies["clashes"]) != 100:
        sys.exit(f"100 pairs of shower heads gave {len(copies['clashes'])} clashes")
    depth = report["clashes"][0]["depth"]
    return figures | {
        "two shower heads, as a share of this row's time, target 0.1": one / timed(job, folder)[0],
        "the gap between the bounds on their depth in mm, target 0.1": 1000 * (depth["upper"] - depth["lower"]),
        "100 copies of them against one, limit 5": hundred / one,
    }


def beside_clinic(job: Job, folder: Path) -> dict[str, float]:
    check, report = timed(job, folder, runs=1)
    outputs = [word for kind in ("html", "xlsx", "bcf") for word in ("-o", str(folder / f"report.{kind}"))]
    whole = timed(job, folder, *outputs, "--only", "top=1500", runs=1)[0]
    topics = min(1500, len(report["groups"]))
    return {f"its HTML, XLSX and BCF of {topics} topics against its check, limit 3": (whole - check) / check}


def beside_rebar(job: Job, folder: Path) -> dict[str, float]:
    unlike = replace(job, files=[write_rebar(folder, 31, growth=0.1)])
    return {
        "with no two stirrups alike, seconds": timed(unlike, folder)[0],
        "and those excluded, seconds": timed(unlike, folder, "--exclude-types", "IfcReinforcingBar", "IfcSlab")[0],
    }


def main() -> None:
    figures_of = {
        "clash-schependomlaan": beside_schependomlaan,
        "clash-clinic": beside_clinic,
        "clash-rebar": beside_rebar,
    }
    with tempfile.TemporaryDirectory() as name:
        job = job_from_arguments(Path(name))
        notes = figures_of[job.workload](job, Path(name))
    print(json.dumps({"seconds": cpu_seconds_of_children(), "notes": notes}))


if __name__ == "__main__":
    main()
