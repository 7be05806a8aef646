"""Navigation meshes for games: bake a level, find paths, slide along walls and move crowds.

    nav = walkable.bake("yard.obj", preset="unreal")
    route = nav.path((-44, -790, 457), (0, 0, 0))

Every point and vector is in the coordinates that the level was baked for.
"""

from ._errors import (
    BadRequestError,
    InvalidArgumentError,
    InvalidDataError,
    InvalidLevelError,
    InvalidSettingError,
    IoError,
    MismatchError,
    NotFoundError,
    NothingWalkableError,
    NotKeptError,
    NotLoadedError,
    OccupiedError,
    OffMeshError,
    StaleReferenceError,
    TooLargeError,
    WalkableError,
)
from ._native import (
    Agent,
    Crossing,
    Crowd,
    Edge,
    Editor,
    Fetched,
    Hit,
    Mover,
    Nav,
    Route,
    Search,
    Slide,
    bake,
    check,
    merge,
    set_thread_count,
    thread_count,
    version,
)
from ._options import Options
from ._records import AgentSettings, CheckedMove, Drawing, Event, Finding, Findings, Order, Polygons, Size, TopDown

__version__ = version()

__all__ = [
    "Agent",
    "AgentSettings",
    "BadRequestError",
    "CheckedMove",
    "Crossing",
    "Crowd",
    "Drawing",
    "Edge",
    "Editor",
    "Event",
    "Fetched",
    "Finding",
    "Findings",
    "Hit",
    "InvalidArgumentError",
    "InvalidDataError",
    "InvalidLevelError",
    "InvalidSettingError",
    "IoError",
    "MismatchError",
    "Mover",
    "Nav",
    "NotFoundError",
    "NotKeptError",
    "NotLoadedError",
    "NothingWalkableError",
    "OccupiedError",
    "OffMeshError",
    "Options",
    "Order",
    "Polygons",
    "Route",
    "Search",
    "Size",
    "Slide",
    "StaleReferenceError",
    "TooLargeError",
    "TopDown",
    "WalkableError",
    "bake",
    "check",
    "merge",
    "set_thread_count",
    "thread_count",
    "version",
]
