#!/usr/bin/env python3
"""Run each benchmark beside its peer, check both sides' answers, and print the ratios.

A ratio is the peer's CPU time over ours, on one thread, the best of several runs. The figures go to
build/bench/results.json. The exit status is 1 if a row could not run or one of our answers is wrong, and 0 otherwise:
a missed target is printed, since a busy machine can cause it.

Each sub-folder lists its rows in rows.json, an array of objects with these keys:

    workload, peer   the row's name and its peer's
    target           the ratio to reach
    ours, theirs     each a command, as an array. "{bin}/NAME" is a CMake target, which is built first. "{here}" is
                     the sub-folder, "{prefix}" the peer's conda prefix or npm folder, "{python}" this interpreter
    runs             optional: how often each command runs, turn and turn about (default 3)
    tolerance        optional: how far the two sides' answers may differ (default 0)
    models           optional: a pattern; the row runs only if the folder of models has files that match it
    two_threads      optional: the speed-up, by the clock, that a second thread must give
    ten_times        optional: true to compare our time and memory with those at a tenth of the size
    peak_mb          optional: the most memory that our side may use
    beside           optional: a command that runs once, and whose "notes" are further figures of ours

A command is given `WORKLOAD [--smoke] [--threads N] [--size FACTOR] [--models DIR]`, and its last line of output is

    {"seconds": CPU time, "wall_seconds": …, "peak_mb": …, "checked": N, "wrong": N, "worst_error": metres,
     "answers": [numbers], "notes": {name: number}}

of which only "seconds" is required. support/bench.h does this for C++. A row must check something: either side's own
"checked", "answers" from both, or the peer's "other_side", which holds our "checked", "wrong" and "worst_error".

IMPINGE_BENCH_PEERS may list conda prefixes that already hold peers, separated by colons. IMPINGE_BENCH_BUILD names a
build folder to use instead of build/bench, and IMPINGE_BENCH_MODELS is the default for --models; without it, the models
of the acceptance suites are used where a copy of those stands beside the project.
"""

import argparse
import json
import os
import subprocess
import sys
from pathlib import Path

sys.dont_write_bytecode = True

from harness.measure import Outcome, measure  # noqa: E402
from harness.peers import cmake_settings, install  # noqa: E402
from harness.rows import ROOT, BenchError, Places, Row, read_rows  # noqa: E402
from harness.table import HEADING, describe  # noqa: E402


def default_models() -> str | Path | None:
    beside_the_project = ROOT.parent / "shared/ifc"
    return os.environ.get("IMPINGE_BENCH_MODELS") or (beside_the_project if beside_the_project.is_dir() else None)


def parse_arguments(rows: list[Row]) -> argparse.Namespace:
    names = [row.workload for row in rows]
    parser = argparse.ArgumentParser(
        prog="./run bench", description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("rows", nargs="*", metavar="ROW", help=f"{', '.join(names)} (default: all)")
    parser.add_argument("--smoke", action="store_true", help="small inputs, once: the ratios mean nothing")
    parser.add_argument("--models", type=Path, default=default_models(), help="a folder of IFC files")
    parser.add_argument("--runs", type=int, help="how often to run each side")
    parser.add_argument(
        "--no-scaling", action="store_true", help="leave out the runs on two threads and at another size"
    )
    arguments = parser.parse_args()
    if unknown := [name for name in arguments.rows if name not in names]:
        parser.error(f"no such row: {', '.join(unknown)}. The rows are {', '.join(names)}")
    if arguments.runs is not None and arguments.runs < 1:
        parser.error("--runs must be at least 1")
    if arguments.models is not None and not arguments.models.is_dir():
        parser.error(f"{arguments.models} is not a folder")
    return arguments


def build(folder: Path, rows: list[Row], prefixes: dict[str, Path]) -> None:
    configure = ["cmake", "-S", str(ROOT), "-B", str(folder), "-DIMPINGE_BUILD_BENCH=ON", *cmake_settings(prefixes)]
    if not (folder / "CMakeCache.txt").exists():
        configure += ["--preset", "release"]
    commands = [configure]
    if targets := sorted({target for row in rows for target in row.targets()}):
        commands.append(["cmake", "--build", str(folder), "--target", *targets])
    for command in commands:
        if subprocess.run(command, stdout=sys.stderr, check=False).returncode != 0:
            raise BenchError(f"the build failed: {' '.join(command)}")


def save(outcomes: list[Outcome], path: Path) -> None:
    """Replaces the rows that were run, and keeps those of earlier runs."""
    try:
        earlier = {row["workload"]: row for row in json.loads(path.read_text())}
    except (OSError, ValueError, KeyError, TypeError):
        earlier = {}
    rows = earlier | {outcome.row.workload: outcome.to_json() for outcome in outcomes}
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_suffix(".tmp")
    draft.write_text(json.dumps(list(rows.values()), indent=1) + "\n")
    draft.replace(path)


def main() -> int:
    rows = read_rows()
    arguments = parse_arguments(rows)
    models = arguments.models.resolve() if arguments.models else None
    failures: list[str] = []
    prefixes: dict[str, Path] = {}
    ready: list[Row] = []
    for row in rows:
        if arguments.rows and row.workload not in arguments.rows:
            continue
        if row.models and not (models and any(models.glob(row.models))):
            reason = f"{row.workload} was not run: it needs --models DIR, a folder that holds {row.models}"
            if arguments.rows:
                failures.append(reason)
            else:
                print(reason)
            continue
        try:
            prefixes[row.peer] = prefixes.get(row.peer) or install(row.peer, row.folder)
            ready.append(row)
        except BenchError as error:
            failures.append(f"{row.workload} was not run: {error}")

    folder = Path(os.environ.get("IMPINGE_BENCH_BUILD", ROOT / "build/bench")).resolve()
    if ready:
        build(folder, ready, prefixes)
        print(HEADING, flush=True)
    outcomes: list[Outcome] = []
    for row in ready:
        try:
            places = Places(folder / "bin", prefixes[row.peer], models)
            outcome = measure(row, places, arguments.smoke, arguments.runs, scaling=not arguments.no_scaling)
        except BenchError as error:
            failures.append(f"{row.workload}: {error}")
            continue
        print(describe(outcome), flush=True)
        outcomes.append(outcome)
        save(outcomes, ROOT / "build/bench" / ("smoke.json" if arguments.smoke else "results.json"))
        if outcome.ours.wrong:
            failures.append(f"{row.workload}: {outcome.ours.wrong} of our {outcome.ours.checked} answers are wrong")
    for failure in failures:
        print(failure, file=sys.stderr)
    return 1 if failures else 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except BenchError as problem:
        sys.exit(str(problem))
