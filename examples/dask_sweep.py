#!/usr/bin/env python3
"""Sweeps a robot arm through its cell, on a Dask cluster: how close does it come in each configuration?

With no argument it starts two workers on this machine. Given a scheduler's address, it uses that cluster, whose workers
need impinge installed, but not the robot's files.
"""

import argparse
from pathlib import Path
from typing import Any

import numpy as np
from distributed import Client
from numpy.typing import NDArray

import impinge

Floats = NDArray[np.float64]
ARM = Path(__file__).parent / "robot"


def make_checker() -> impinge.RobotChecker:
    return impinge.RobotChecker(impinge.Robot.from_urdf(ARM / "arm.urdf", srdf=ARM / "arm.srdf"), ARM / "cell.json")


def random_states(robot: impinge.Robot, count: int) -> Floats:
    lower, upper = robot.limits
    return np.random.default_rng(1).uniform(lower, upper, (count, len(lower)))


def clearances(checker: impinge.RobotChecker, states: Floats, threads: int | None = None) -> Floats:
    """For each state, the least gap between a link and the cell or another link; negative for a collision."""
    return checker.distances(states, threads=threads).distance


def sweep(client: Any, checker: impinge.RobotChecker, states: Floats, chunk: int = 20_000) -> Floats:
    """The same, a chunk at a time. The checker travels to each worker once, and Dask keeps the cores busy."""
    sent = client.scatter(checker, broadcast=True)
    parts = [client.submit(clearances, sent, states[i : i + chunk], threads=1) for i in range(0, len(states), chunk)]
    return np.concatenate(client.gather(parts))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scheduler", nargs="?", help="such as tcp://scheduler:8786")
    parser.add_argument("--count", type=int, default=100_000, help="configurations to try")
    args = parser.parse_args()
    checker = make_checker()
    where = {"address": args.scheduler} if args.scheduler else {"n_workers": 2, "dashboard_address": "127.0.0.1:0"}
    with Client(**where) as client:  # type: ignore[no-untyped-call]
        gaps = sweep(client, checker, random_states(checker.robot, args.count))
    print(f"{(gaps < 0).sum():,} of {len(gaps):,} configurations collide; {(gaps > 0.02).sum():,} keep 20 mm clear")


if __name__ == "__main__":
    main()
