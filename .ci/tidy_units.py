"""Runs clang-tidy on the units of a build that match a pattern, but for those that have passed just as they are.

A pass is remembered by a hash of all that decides it, as ccache does for an object file.
"""

import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
CONFIG = ROOT / ".clang-tidy"
PASSES = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "impinge", "tidy")


def output_of(command: list[str], folder: Path) -> bytes:
    return subprocess.run(command, cwd=folder, stdout=subprocess.PIPE, check=True).stdout


def fingerprint(unit: dict[str, str], version: bytes) -> str:
    """Of the linter, its settings, the flags, and the text with every header, comment and macro in it."""
    compiler = shlex.split(unit["command"])
    folder = Path(unit["directory"])
    text = output_of([*compiler[: compiler.index("-o")], "-w", "-E", "-frewrite-includes", unit["file"]], folder)
    parts = [version, CONFIG.read_bytes(), unit["command"].encode(), text]
    return hashlib.sha256(b"\0".join(parts).replace(bytes(ROOT), b"")).hexdigest()


def passes(build: Path, unit: dict[str, str], version: bytes) -> bool:
    record = PASSES / fingerprint(unit, version)
    command = ["clang-tidy", "--quiet", "-p", str(build), "--config-file", str(CONFIG), unit["file"]]
    if not record.exists() and subprocess.run(command, check=False).returncode != 0:
        return False
    record.touch()
    return True


def main() -> None:
    build, pattern = Path(sys.argv[1]), sys.argv[2]
    listed = json.loads((build / "compile_commands.json").read_text())
    units = {unit["file"]: unit for unit in listed if re.search(pattern, unit["file"])}
    if not units:
        sys.exit(f"no unit matches {pattern}")
    PASSES.mkdir(parents=True, exist_ok=True)
    version = output_of(["clang-tidy", "--version"], build).partition(b"Host CPU")[0]
    with ThreadPoolExecutor(int(os.environ.get("JOBS", len(os.sched_getaffinity(0))))) as pool:
        outcomes = list(pool.map(lambda unit: passes(build, unit, version), units.values()))
    sys.exit(0 if all(outcomes) else 1)


if __name__ == "__main__":
    main()
