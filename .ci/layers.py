#!/usr/bin/env python3
"""Check that each folder of the libraries includes only what the architecture allows."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

# A folder may use those that it names, and whatever they use.
CORE = {
    "base": [],
    "spatial": ["base"],
    "solid": ["spatial"],
    "shape": ["solid"],
    "query": ["shape"],
    "world": ["query"],
    "dynamics": ["world"],
    "character": ["dynamics"],
    "vehicle": ["spatial"],
    "robot": ["dynamics"],
}
USES = CORE | {
    "threads": ["base"],
    "text": ["base"],
    "json": ["text"],
    "files": ["text"],
    "mesh_file": ["shape", "files", "json"],
    "scene": ["character", "vehicle", "mesh_file"],
    "robot_file": ["robot", "mesh_file"],
    "model": ["shape"],
    "meshing": ["base"],
    "ifc": ["meshing", "model", "files"],
    "archive": ["files"],
    "load": ["ifc", "mesh_file", "archive"],
    "clash": ["model", "query", "files"],
    "rules": ["clash", "load"],
    "report": ["clash", "json", "archive"],
    "picture": ["clash"],
    "bcf": ["report", "picture", "archive"],
    "page": ["report", "scene"],
    "robot_report": ["robot", "load", "page"],
    "job": ["load", "rules", "bcf", "page"],
}
# Public headers whose code stands in another folder than their path says.
OWNERS = {
    "report/bcf.h": "bcf",
    "report/html.h": "page",
    "report/ifcclash.h": "rules",
    "report/request.h": "job",
    "report/rule_file.h": "rules",
    "report/write.h": "job",
}
CORE_LIBRARIES = ("hwy/", "libqhull_r/", "emmintrin.h")  # the last is the compiler's own
INCLUDE = re.compile(r'^\s*#\s*include\s*([<"])([^>"]+)[>"]')


def reachable(folder: str) -> set[str]:
    return {folder}.union(*map(reachable, USES[folder]))


def folder_of(name: str) -> str:
    """The folder that a file belongs to, from its path below src/ or include/impinge/."""
    return OWNERS.get(name, name.split("/")[0])


def library_fault(path: Path, folder: str, header: str) -> str | None:
    if re.fullmatch(r"[a-z_]+", header):
        return None
    if path.parts[0] == "include":
        # The adapter for Eigen is included only by those who have Eigen.
        return None if path.name == "eigen.h" else "a public header may need only the standard library"
    if folder in CORE and not header.startswith(CORE_LIBRARIES):
        return "the core may use only the standard library, Highway and Qhull"
    return None


def project_fault(path: Path, folder: str, header: str) -> str | None:
    used = folder_of(header.removeprefix("impinge/"))
    if used not in USES:
        return "name a header of the project by its folder, and another library's in angle brackets"
    if path.parts[0] == "include" and not header.startswith("impinge/"):
        return "a public header may not include a private one"
    return None if used in reachable(folder) else f"{folder} may not use {used}"


def faults(path: Path, text: str) -> Iterator[str]:
    """What is wrong with the file at `path`, which is relative to the project's root."""
    folder = folder_of("/".join(path.parts[2 if path.parts[0] == "include" else 1 :]))
    if folder.endswith(".h") and path.parts[0] == "include":
        return  # a header that gathers the others
    if folder not in USES:
        yield f"{path}: the folder {folder} has no place in the architecture"
        return
    for number, line in enumerate(text.splitlines(), 1):
        if found := INCLUDE.match(line):
            bracket, header = found.groups()
            is_library = bracket == "<" and not header.startswith("impinge/") or header.startswith(CORE_LIBRARIES)
            if fault := (library_fault if is_library else project_fault)(path, folder, header):
                yield f"{path}:{number}: {header}: {fault}"


def main() -> int:
    root = Path(__file__).resolve().parent.parent
    files = sorted(p for top in ("include", "src") for p in (root / top).rglob("*") if p.suffix in (".h", ".cpp"))
    found = [fault for file in files for fault in faults(file.relative_to(root), file.read_text(encoding="utf-8"))]
    print(*found, f"{len(files)} files, {len(found)} includes out of place", sep="\n")
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
