"""Times the whole program, from files to JSON. The other side checks its answers."""

import json
import subprocess
import tempfile
import time
from pathlib import Path

from clash_job import cpu_seconds_of_children, job_from_arguments

RUNS = 5


def main() -> None:
    seconds: list[float] = []
    wall_seconds: list[float] = []
    with tempfile.TemporaryDirectory() as folder:
        job = job_from_arguments(Path(folder))
        output = Path(folder, "report.json")
        for _ in range(1 if job.smoke else RUNS):
            # A report that is already there would be read for its decisions.
            output.unlink(missing_ok=True)
            cpu, wall = cpu_seconds_of_children(), time.perf_counter()
            subprocess.run(job.impinge_command(output), capture_output=True, check=True)
            seconds.append(cpu_seconds_of_children() - cpu)
            wall_seconds.append(time.perf_counter() - wall)
        report = json.loads(output.read_text())
    notes = {
        "elements": report["elements"],
        "unchecked": len(report["unchecked"]),
        "clashes": len(report["clashes"]),
        "estimates": sum(clash["distance_kind"] == "estimate" for clash in report["clashes"]),
    }
    print(json.dumps({"seconds": min(seconds), "wall_seconds": min(wall_seconds), "notes": notes}))


if __name__ == "__main__":
    main()
