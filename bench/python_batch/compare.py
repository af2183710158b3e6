#!/usr/bin/env python3
"""Compares the CPU time of batch calls, on one thread, with that of the same loops in C++.

Run it with a Python that has impinge installed, and give it the program that the target bench_python_loop builds.
"""

import argparse
import math
import subprocess
import sys
import tempfile
import time
import timeit
from collections.abc import Callable
from typing import Any

import numpy as np

import impinge
from impinge import batch


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program")
    parser.add_argument("--count", type=int, default=100_000)
    parser.add_argument("--rounds", type=int, default=9)
    args = parser.parse_args()

    poses = np.random.default_rng(1).normal(size=(args.count, 7))
    poses[:, 3:] /= np.linalg.norm(poses[:, 3:], axis=1, keepdims=True)
    box, capsule = impinge.Box((0.5, 0.6, 0.7)), impinge.Capsule(0.2, 0.5)
    origins, directions = poses[:, :3].copy(), poses[:, 3:6].copy()
    calls: dict[str, Callable[[], Any]] = {
        "intersects": lambda: batch.intersects(capsule, poses, box, None, threads=1),
        "closest_points": lambda: batch.closest_points(capsule, poses, box, None, threads=1).depth,
        "cast_ray": lambda: batch.cast_ray(origins, directions, box, threads=1).distance,
    }
    with tempfile.NamedTemporaryFile() as file:
        poses.tofile(file.name)
        for name, call in calls.items():
            ours = theirs = math.inf
            for _ in range(args.rounds):
                seconds, total = map(float, subprocess.check_output([args.program, name, file.name]).split())
                theirs = min(theirs, seconds)
                ours = min(ours, *timeit.repeat(call, timer=time.process_time, number=1, repeat=3))
            answers = call()
            if not math.isclose(answers[np.isfinite(answers)].sum(), total, rel_tol=1e-9):
                print(f"{name}: the answers differ", file=sys.stderr)
                return 1
            each = 1e9 / args.count
            print(f"{name:16} Python {ours * each:6.1f} ns, C++ {theirs * each:6.1f} ns: {ours / theirs:.2f} times")
    return 0


if __name__ == "__main__":
    sys.exit(main())
