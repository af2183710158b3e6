#!/usr/bin/env python3
"""Check that no two types share a full name. The linker would silently give one the other's template code."""

import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

FOLDERS = ("include", "src", "app", "python/native")

# The formatter puts whatever belongs directly to a namespace at the start of its line.
NAMESPACE = re.compile(r"namespace ?([\w:]*) \{$")
DEFINITION = re.compile(r"(?:struct|class|union|enum class|enum) (?:(?:alignas\(\w+\)|\[\[\w+\]\]) )?([\w:]+) [^;]*\{")


def shared_types(text: str) -> Iterator[str]:
    """The full names of the types that `text` defines outside unnamed namespaces."""
    namespaces: list[str] = []
    for line in text.splitlines():
        if opened := NAMESPACE.match(line):
            namespaces.append(opened[1])
        elif line.startswith("}  // namespace"):
            namespaces.pop()
        elif (defined := DEFINITION.match(line)) and all(namespaces):
            yield "::".join([*namespaces, defined[1]])


def main() -> int:
    root = Path(__file__).resolve().parent.parent
    places: dict[str, list[str]] = defaultdict(list)
    for file in sorted(p for top in FOLDERS for p in (root / top).rglob("*") if p.suffix in (".h", ".cpp")):
        for name in set(shared_types(file.read_text(encoding="utf-8"))):
            places[name].append(str(file.relative_to(root)))
    found = [f"{name} is defined in {' and '.join(files)}" for name, files in places.items() if len(files) > 1]
    print(*found, f"{len(places)} types, {len(found)} defined twice", sep="\n")
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
