"""Results that are plain values."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

Vector = tuple[float, float, float]


@dataclass(frozen=True)
class Size:
    """The body that a navmesh is for."""

    radius: float
    height: float
    climb: float


@dataclass(frozen=True)
class CheckedMove:
    """The verdict on a client's move. It is true if the move is allowed."""

    allowed: bool
    point: Vector
    """Where the character may be: at the end of its move, or as far as a slide gets."""

    def __bool__(self) -> bool:
        return self.allowed


@dataclass(frozen=True, eq=False)
class Polygons:
    """The polygons of a navmesh. Their numbers hold for one state of it."""

    vertices: NDArray[np.float32]
    """The corners of each polygon in turn, as (n, 3)."""
    starts: NDArray[np.uint32]
    """Where each polygon's corners start among those, and at last how many there are."""
    neighbors: NDArray[np.int32]
    """For each corner, the polygon beyond the edge to the next corner, or -1 at a wall."""
    areas: NDArray[np.uint8]
    flags: NDArray[np.uint16]
    islands: NDArray[np.uint32]
    """Each polygon's island. No route leads from one island to another."""
    triangles: NDArray[np.float32]
    """The triangles that give the polygons their heights, as (n, 3, 3)."""
    triangle_polygons: NDArray[np.uint32]
    """The polygon of each triangle."""


@dataclass(frozen=True, eq=False)
class Drawing:
    """Triangles as (n, 3, 3) and lines as (m, 2, 3), each with its red, green and blue."""

    triangles: NDArray[np.float32]
    triangle_colors: NDArray[np.uint8]
    lines: NDArray[np.float32]
    line_colors: NDArray[np.uint8]


@dataclass(frozen=True, eq=False)
class TopDown:
    """A map of the ground. Its columns run along the first of your two level axes, and its rows along the second."""

    heights: NDArray[np.float32]
    """The height of the top floor at each cell's center, or NaN where there is none."""
    origin: tuple[float, float]
    """The center of the first cell, on those two axes."""


@dataclass(frozen=True)
class Finding:
    """Something that is likely wrong with a level."""

    kind: str
    """Such as "closed_gap"."""
    message: str
    at: Vector
    agent: str | None
    """The agent that it is about, unless it is about the level."""
    is_on_trip: bool


@dataclass(frozen=True)
class Findings:
    """What a check found, worst first."""

    findings: list[Finding]
    untried: int
    """How many narrow places were not tried, to keep the check short."""


@dataclass(frozen=True)
class Order:
    """What an agent has been told to do. The fields that its kind lacks are None."""

    kind: Literal["stand", "drive", "seek", "follow", "keep_range"]
    target: Vector | None
    agent: int | None
    stop_distance: float | None
    range: tuple[float, float] | None
    velocity: Vector | None


@dataclass(frozen=True)
class AgentSettings:
    """An agent's size and behavior, named as the keywords of `Crowd.add`."""

    speed: float
    radius: float
    height: float
    acceleration: float
    priority: int
    avoidance: bool
    pushable: bool
    manual_links: bool
    tag: int | None


@dataclass(frozen=True)
class Event:
    """Something that happened to an agent in a tick."""

    agent: int
    kind: str
    """Such as "arrived"."""
    other: int | None
    """In a collision, with whom."""
