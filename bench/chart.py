#!/usr/bin/env python3
"""Draw the manual's chart from the figures of the last `./run bench`, and print the table that goes with it."""

import json
import math
import sys
from html import escape
from typing import Any

sys.dont_write_bytecode = True

from harness.rows import ROOT  # noqa: E402
from harness.table import duration, length  # noqa: E402

Figures = dict[str, Any]

WIDTH, LEFT, RIGHT, TOP, ROW = 760, 290, 700, 46, 22
FAMILIES = ("clash", "read", "box", "capsule", "hull", "cylinder", "pairs", "mesh", "rays", "step", "rollback", "robot")
TICKS = (0.4, 1, 2, 5, 10, 20, 50)
FASTER, SLOWER, INK, FAINT = "#2f7de1", "#e8890c", "#1c2633", "#d9dee5"


def ratio_text(ratio: float) -> str:
    return f"{ratio:.0f}×" if ratio >= 10 else f"{ratio:.2f}×" if ratio < 2 else f"{ratio:.1f}×"


def place_of(ratio: float) -> float:
    return round(LEFT + (RIGHT - LEFT) * math.log(ratio / TICKS[0]) / math.log(TICKS[-1] / TICKS[0]), 1)


def text(x: float, y: float, words: str, anchor: str = "start") -> str:
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}">{escape(words)}</text>'


def upright(x: float, top: float, bottom: float) -> str:
    return f'<path d="M{x} {top}V{bottom}" stroke="{FAINT}"/>'


def bar(row: Figures, y: float) -> list[str]:
    even, end = place_of(1), place_of(row["ratio"])
    colour = FASTER if row["ratio"] >= 1 else SLOWER
    return [
        text(12, y + 15, row["workload"]),
        text(LEFT - 14, y + 15, row["peer"], "end"),
        f'<path d="M{even} {y + 11}H{end}" stroke="{colour}" stroke-width="13"/>',
        text(max(even, end) + 7, y + 15, ratio_text(row["ratio"])),
    ]


def chart(rows: list[Figures]) -> str:
    bottom = TOP + ROW * len(rows)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {bottom + 30}" width="{WIDTH}" fill="{INK}" '
        'font-family="sans-serif" font-size="13">',
        '<rect width="100%" height="100%" fill="#fff"/>',
        text(12, 24, "Times as fast as the peer, on one thread."),
    ]
    for tick in TICKS:
        parts += [upright(place_of(tick), TOP, bottom), text(place_of(tick), bottom + 18, f"{tick}×", "middle")]
    for index, row in enumerate(rows):
        parts += bar(row, TOP + ROW * index)
    return "\n".join([*parts, "</svg>\n"])


def worst_error(row: Figures, side: str) -> str:
    checked, wrong = row[f"{side}_checked"], row[f"{side}_wrong"]
    if (metres := row.get(f"{side}_worst_error")) is not None:
        return length(metres)
    if checked:
        return f"{wrong:,} wrong of {checked:,}" if wrong else "none"
    return f"differ by {row['widest_difference']:.1g}" if row["widest_difference"] else "equal"


def table_line(row: Figures) -> str:
    cells = [f"`{row['workload']}`", row["peer"], duration(row["ours_s"]), duration(row["peer_s"])]
    cells += [ratio_text(row["ratio"]), worst_error(row, "ours"), worst_error(row, "peer")]
    return f"| {' | '.join(cells)} |"


def main() -> None:
    try:
        rows = json.loads((ROOT / "build/bench/results.json").read_text())
    except FileNotFoundError:
        sys.exit("There are no figures yet: run ./run bench first.")
    rows.sort(key=lambda row: [not row["workload"].startswith(family) for family in FAMILIES])
    (ROOT / "docs/images/speed.svg").write_text(chart(rows))
    print("\n".join(map(table_line, rows)))


if __name__ == "__main__":
    main()
