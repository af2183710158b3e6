"""Times Pinocchio on the input that bench_robot prints, and judges our answers by Pinocchio's own.

Each loop over states runs in Pinocchio's C++, and the quicker of its two broad phases counts.
"""

import json
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Callable
from typing import Any

import numpy as np
import peer
import pinocchio as pin
from peer import Floats

SAMPLE_STEP = 0.02


def our_run() -> tuple[dict[str, Floats], list[float]]:
    command = [sys.argv[1], sys.prefix, *sys.argv[2:]]
    *lines, figures = subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines()
    rows = defaultdict(list)
    for label, *numbers in map(str.split, lines):
        rows[label].append([float(number) for number in numbers])
    return {label: np.array(values) for label, values in rows.items()}, json.loads(figures)["answers"]


def columns(states: Floats) -> Floats:
    """The second finger mimics the first."""
    return np.asfortranarray(np.column_stack([states, states[:, -1]]).T)


def quickest(pools: list[Any], work: Callable[[Any], Any]) -> tuple[float, Any]:
    runs = []
    for pool in pools * 2:
        start = time.process_time()
        answers = work(pool)
        runs.append((time.process_time() - start, answers))
    return min(runs, key=lambda run: run[0])


def time_states(pools: list[Any], model: Any, geometry: Any, states: Floats, ours: list[float]) -> dict[str, Any]:
    given = columns(states)
    seconds, hits = quickest(pools, lambda pool: pin.computeCollisionsInParallel(1, pool, given, True))
    free = [float(not hit) for hit in hits]
    differing = [i for i, answer in enumerate(ours) if answer != free[i]]
    missed = sum(not ours[i] and peer.is_buried(model, geometry, given[:, i]) for i in differing)
    return {
        "seconds": seconds / len(free),
        "answers": free,
        "checked": len(free),
        "wrong": missed,
        "other_side": {"checked": len(free), "wrong": len(differing) - missed},
        "notes": {"free": sum(ours)},
    }


def time_motions(pools: list[Any], model: Any, geometry: Any, rows: dict[str, Floats]) -> dict[str, Any]:
    paths = pin.StdVec_MatrixXs()
    for start, end in zip(rows["start"], rows["end"], strict=True):
        # Both ends are known to be free.
        steps = max(2, int(np.ceil(np.abs(end - start).max() / SAMPLE_STEP)))
        paths.append(columns(np.linspace(start, end, steps + 1)[1:-1]))
    seconds, hits = quickest(pools, lambda pool: pin.computeCollisionsInParallel(1, pool, paths, True))

    data, shapes = model.createData(), geometry.createData()
    wrong = missed = 0
    for start, end, (verdict, when), samples in zip(rows["start"], rows["end"], rows["answer"], hits, strict=True):
        first = (np.argmax(samples) + 1) / (len(samples) + 1) if np.any(samples) else np.inf
        wrong += verdict == 2 or first < when
        if verdict == 1:
            nearest = pin.computeDistances(model, data, geometry, shapes, columns((start + when * (end - start))[None]))
            wrong += not 0 <= shapes.distanceResults[nearest].min_distance <= 1e-4
            missed += first == np.inf
    return {
        "seconds": seconds / len(hits),
        "answers": [float(not np.any(samples)) for samples in hits],
        "checked": len(hits),
        "wrong": int(missed),
        "other_side": {"checked": len(hits), "wrong": int(wrong)},
        "notes": {"hits": int((rows["answer"][:, 0] == 1).sum())},
    }


def main() -> None:
    rows, answers = our_run()
    model, geometry = peer.load("panda_description/urdf/panda.urdf", "panda_description/srdf/panda.srdf", rows["box"])
    kinds = [f"{tree}BroadPhaseManagerPool_coal::DynamicAABBTreeCollisionManager" for tree in ("", "Tree")]
    pools = [getattr(pin, kind)(model, geometry, 1) for kind in kinds]
    if "state" in rows:
        print(json.dumps(time_states(pools, model, geometry, rows["state"], answers)))
    else:
        print(json.dumps(time_motions(pools, model, geometry, rows)))


if __name__ == "__main__":
    main()
