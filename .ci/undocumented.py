#!/usr/bin/env python3
"""List the public names that have no `///` comment, from the XML of `./run reference`.

Doxygen's own warning passes over enumerators, and over all that is in an undocumented namespace.
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree

# The language, or the base class, says what these do.
SELF_EVIDENT = re.compile(r"=\s*(default|delete)$|\boverride$")


def is_documented(entry: ElementTree.Element) -> bool:
    parts = entry.findall("briefdescription") + entry.findall("detaileddescription")
    return any(text.strip() for part in parts for text in part.itertext())


def undocumented(compound: ElementTree.Element) -> Iterator[tuple[str, int, str]]:
    """The file, line and name of each in one class, namespace or file."""
    for entry in [compound, *compound.iter("memberdef")]:
        name = entry.findtext("name", "") + entry.findtext("compoundname", "")
        place = entry.find("location")
        if place is None or entry.get("prot") == "private" or entry.get("kind") in ("namespace", "file", "dir"):
            continue
        is_friend_class = entry.get("kind") == "friend" and not entry.findtext("argsstring")
        if is_friend_class or name.startswith("~") or SELF_EVIDENT.search(entry.findtext("argsstring", "")):
            continue
        names = [] if is_documented(entry) else [name]
        names += [f"{name}::{v.findtext('name')}" for v in entry.findall("enumvalue") if not is_documented(v)]
        yield from ((f"include/{place.get('file')}", int(place.get("line", 0)), each) for each in names)


def main() -> int:
    folder = Path(__file__).resolve().parent.parent / "build/reference/xml"
    compounds = [entry for file in folder.glob("*.xml") for entry in ElementTree.parse(file).findall("compounddef")]
    found = sorted({fault for entry in compounds if entry.get("prot") != "private" for fault in undocumented(entry)})
    for file, line, name in found:
        print(f"{file}:{line}: {name} has no /// comment")
    print(f"{len(compounds)} pages, {len(found)} undocumented names")
    return 1 if found or not compounds else 0


if __name__ == "__main__":
    sys.exit(main())
