"""Writes the same bytes as crates/requests/examples/digest.rs. Usage: digest.py yard.obj"""

import sys

import numpy as np
import walkable
from numpy.typing import ArrayLike


def add(points: ArrayLike) -> None:
    sys.stdout.buffer.write(np.asarray(points, dtype="<f4").tobytes())


nav = walkable.bake(sys.argv[1], preset="unreal", jump_down=300)
sys.stdout.buffer.write(nav.to_bytes())
crowd = nav.crowd()
for seed in range(40):
    start, goal = nav.random_point(seed), nav.random_point(seed + 100)
    add(nav.path(start, goal, best=seed % 2 == 1).points)
    mover = nav.mover(start)
    for _ in range(10):
        nav.slide(mover, (90, -40, 0))
        add(mover.position)
    crowd.set_target(nav, crowd.add(nav, start, 350), goal)
for _ in range(100):
    crowd.tick(nav, 0.0625)
    add(crowd.positions)
