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
from ._native import Agent, Crossing, Crowd, Edge, Editor, Hit, Mover, Nav, Route, Slide, bake, merge
from ._options import Options

__all__ = [
    "Agent",
    "BadRequestError",
    "Crossing",
    "Crowd",
    "Edge",
    "Editor",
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
    "Route",
    "Slide",
    "StaleReferenceError",
    "TooLargeError",
    "WalkableError",
    "bake",
    "merge",
]
