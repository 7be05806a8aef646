"""The keywords that queries take."""

from collections.abc import Sequence
from typing import TypedDict


class Options(TypedDict, total=False):
    """The keywords that any query takes."""

    best: bool
    """Paths are the cheapest, by default. With False they are Detour's."""
    shortest: bool
    """Paths are the shortest seen from above. It cannot be combined with costs."""
    follow_ground: bool
    """Paths follow the ground, by default. With False they have only their corners."""
    max_length: float | None
    """A longer path has the status too_far."""
    prefer_level: bool
    """A point stays on its storey and its side of a wall, by default."""
    exact_ground: bool
    """Points are on the level's own triangles, by default. With False they have the navmesh's heights."""
    budget: int | None
    """The most steps that a search may take. A route that it cuts short has the status out_of_budget."""
    stop_at_wall: bool
    """A slide ends at the first wall."""
    extents: Sequence[float] | None
    """Half sizes of the box in which a point is put on the navmesh."""
    include: int
    """Ground needs one of these flags."""
    exclude: int
    """Ground must have none of these flags."""
    costs: dict[int, float]
    """What a unit of distance costs, by area."""
    keys: list[int]
    """Those of the shut doors that may be passed."""
