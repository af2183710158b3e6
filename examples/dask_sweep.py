#!/usr/bin/env python3
"""Sweeps a robot arm through its cell, on a Dask cluster: how close does it come in each configuration?

With no argument it starts two workers on this machine. Given a scheduler's address, it uses that cluster, whose workers
need impinge installed.
"""

import argparse
from typing import Any

import numpy as np
from distributed import Client
from numpy.typing import NDArray

import impinge

Floats = NDArray[np.float64]
LINK = 0.5


def make_robot() -> list[impinge.Shape]:
    return [impinge.Capsule(radius, LINK / 2) for radius in (0.1, 0.08, 0.06, 0.04)]


def make_cell() -> impinge.Shape:
    table, pillar = impinge.Box((0.4, 0.6, 0.03)), impinge.Cylinder(0.15, 1.2)
    return impinge.Compound([(table, (0.9, 0, 0.6)), (pillar, (-0.7, 0.6, 1.2))])


def link_poses(angles: Floats) -> Floats:
    """From (n, joints) angles to (n, joints, 4, 4) matrices. The first joint turns about z, and the others about y."""
    half_link = impinge.Pose((0, 0, LINK / 2)).matrix
    frame = np.eye(4)
    poses = []
    for joint, angle in enumerate(angles.T):
        i, j = (0, 1) if joint == 0 else (2, 0)
        turn = np.tile(np.eye(4), (len(angle), 1, 1))
        turn[:, i, i] = turn[:, j, j] = np.cos(angle)
        turn[:, j, i], turn[:, i, j] = np.sin(angle), -np.sin(angle)
        poses.append(frame @ turn @ half_link)
        frame = poses[-1] @ half_link
    return np.stack(poses, axis=1)


def clearances(links: list[impinge.Shape], cell: impinge.Shape, angles: Floats, threads: int | None = None) -> Floats:
    """For each configuration, the least gap between a link and the cell; negative for a collision."""
    depths = impinge.batch.closest_points(links, link_poses(angles), cell, None, threads=threads).depth
    deepest: Floats = depths.max(axis=1)
    return -deepest


def sweep(client: Any, links: list[impinge.Shape], cell: impinge.Shape, angles: Floats, chunk: int = 20_000) -> Floats:
    """The same, a chunk at a time. The shapes travel to each worker once, and Dask keeps the cores busy."""
    shapes = client.scatter([links, cell], broadcast=True)
    parts = [client.submit(clearances, *shapes, angles[i : i + chunk], threads=1) for i in range(0, len(angles), chunk)]
    return np.concatenate(client.gather(parts))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scheduler", nargs="?", help="such as tcp://scheduler:8786")
    parser.add_argument("--count", type=int, default=100_000, help="configurations to try")
    args = parser.parse_args()
    links = make_robot()
    angles = np.random.default_rng(1).uniform(-np.pi, np.pi, (args.count, len(links)))
    where = {"address": args.scheduler} if args.scheduler else {"n_workers": 2, "dashboard_address": "127.0.0.1:0"}
    with Client(**where) as client:  # type: ignore[no-untyped-call]
        gaps = sweep(client, links, make_cell(), angles)
    print(f"{(gaps < 0).sum():,} of {len(gaps):,} configurations collide; {(gaps > 0.05).sum():,} keep 50 mm clear")


if __name__ == "__main__":
    main()
