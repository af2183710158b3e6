#!/usr/bin/env python3
"""Plans the arm's way round a 4 mm screen, and writes a page that plays it.

The planner is RRT-Connect (Kuffner and LaValle, 2000). Each edge is proven free, so there is no sampling step to tune.
"""

import sys
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

import impinge

Floats = NDArray[np.float64]
HERE = Path(__file__).parent
CLEARANCE = 0.01


class Tree:
    def __init__(self, checker: impinge.RobotChecker, root: Floats) -> None:
        self.checker, self.states, self.parents = checker, [root], [-1]

    def grow(self, target: Floats) -> bool:
        """Goes from the nearest state towards `target`, and says whether it got there."""
        nearest = int(np.linalg.norm(np.array(self.states) - target, axis=1).argmin())
        start = self.states[nearest]
        motion = self.checker.check_motions(start, target, CLEARANCE)
        # A motion that hits is still proven free up to its time.
        self.states.append(target if motion.free else start + (target - start) * motion.time / 2)
        self.parents.append(nearest)
        return bool(motion.free)

    def way_to_root(self) -> list[Floats]:
        way, place = [], len(self.states) - 1
        while place >= 0:
            way.append(self.states[place])
            place = self.parents[place]
        return way


def plan(checker: impinge.RobotChecker, start: Floats, goal: Floats, seed: int = 1) -> Floats:
    random = np.random.default_rng(seed)
    trees = Tree(checker, start), Tree(checker, goal)
    lower, upper = checker.robot.limits
    for turn in range(10_000):
        own, other = trees[turn % 2], trees[1 - turn % 2]
        # Near the straight way at first, and then ever farther afield.
        own.grow(np.clip(random.normal((start + goal) / 2, (upper - lower) * (0.05 + turn / 1000)), lower, upper))
        if other.grow(own.states[-1]):
            return shortened(checker, np.array(trees[0].way_to_root()[::-1] + trees[1].way_to_root()[1:]))
    raise RuntimeError("no path was found")


def shortened(checker: impinge.RobotChecker, path: Floats) -> Floats:
    """Goes from each state straight to the last one that it can reach."""
    kept = [0]
    while kept[-1] < len(path) - 1:
        free = checker.check_motions(path[kept[-1]], path[kept[-1] + 1 :], CLEARANCE).free
        kept.append(kept[-1] + 1 + int(np.flatnonzero(free).max(initial=0)))
    return path[kept]


def main(page: str = "plan.html") -> None:
    robot = impinge.Robot.from_urdf(HERE / "arm.urdf", srdf=HERE / "arm.srdf")
    checker = impinge.RobotChecker(robot, HERE / "cell.json")
    start, goal = robot.read_states(HERE / "straight.csv")[-2:]
    straight = checker.check_motions(start, goal, CLEARANCE)
    print(f"Straight on, the {straight.a} meets the {straight.b} at {straight.time:.0%} of the way.")
    report = checker.report_path(plan(checker, start, goal), CLEARANCE)
    report.write(page)
    print(f"The plan has {report}. Open {page} to play it.")


if __name__ == "__main__":
    main(*sys.argv[1:2])
