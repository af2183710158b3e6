"""What both sides of a clash row are asked to do."""

import argparse
import resource
from dataclasses import dataclass
from pathlib import Path

from made_models import write_rebar

TOLERANCE = 0.002
PATTERNS = {
    "clash-schependomlaan": "schep_*.ifc",
    "clash-handbuch": "handbuch_*.ifc",
    "clash-clinic": "clinic_*.ifczip",
}


@dataclass(frozen=True)
class Job:
    program: str
    files: list[Path]
    threads: int
    smoke: bool
    workload: str

    def impinge_command(self, output: Path, *flags: str) -> list[str]:
        """IfcOpenShell excludes no pair, and leaves each file in its own coordinates."""
        like_the_peer = ["--align", "local", "--tolerance", f"{TOLERANCE}m"]
        if "--exclude-types" not in flags:
            like_the_peer.append("--no-exclusions")
        files = map(str, self.files)
        return [
            self.program,
            "clash",
            *files,
            *like_the_peer,
            "--threads",
            str(self.threads),
            "-o",
            str(output),
            *flags,
        ]


def cpu_seconds_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def job_from_arguments(folder: Path) -> Job:
    """A model that the row makes for itself goes into `folder`."""
    parser = argparse.ArgumentParser()
    parser.add_argument("program")
    parser.add_argument("workload", choices=[*PATTERNS, "clash-rebar"])
    parser.add_argument("--models", type=Path)
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--smoke", action="store_true")
    arguments = parser.parse_args()
    if arguments.workload == "clash-rebar":
        files = [write_rebar(folder, 3 if arguments.smoke else 31)]
    else:
        files = sorted(arguments.models.glob(PATTERNS[arguments.workload]))
    if arguments.smoke:
        # One file alone may hold no clash, and then nothing is checked.
        files = sorted(files, key=lambda file: file.stat().st_size)[:2]
    return Job(arguments.program, files, arguments.threads, arguments.smoke, arguments.workload)
