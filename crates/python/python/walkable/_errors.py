"""An exception for each kind of error."""


class WalkableError(Exception):
    """Any failure of Walkable's. Its message gives the problem and, after a semicolon, the remedy."""

    kind = "other"


class IoError(WalkableError, OSError):
    """A file could not be read or written."""

    kind = "io"


class InvalidLevelError(WalkableError):
    """A level file is empty, malformed or not a level."""

    kind = "invalid_level"


class InvalidSettingError(WalkableError, ValueError):
    """A setting is unknown or out of its range."""

    kind = "invalid_setting"


class InvalidArgumentError(WalkableError, ValueError):
    """A point, size or other argument is not valid."""

    kind = "invalid_argument"


class InvalidDataError(WalkableError):
    """A navmesh file is damaged, foreign or from a later version."""

    kind = "invalid_data"


class TooLargeError(WalkableError):
    """Something is beyond a stated limit."""

    kind = "too_large"


class NothingWalkableError(WalkableError):
    """The bake found nowhere for the agent to stand."""

    kind = "nothing_walkable"


class OffMeshError(WalkableError):
    """There is no navmesh near a point."""

    kind = "off_mesh"


class StaleReferenceError(WalkableError):
    """A reference names a polygon that is gone."""

    kind = "stale_reference"


class NotFoundError(WalkableError, LookupError):
    """There is no agent, obstacle or link of that name or id."""

    kind = "not_found"


class OccupiedError(WalkableError):
    """An id is in use already."""

    kind = "occupied"


class NotKeptError(WalkableError):
    """The navmesh was baked without something that the call needs."""

    kind = "not_kept"


class MismatchError(WalkableError):
    """Things of different levels or settings were put together."""

    kind = "mismatch"


class NotLoadedError(WalkableError):
    """The answer depends on ground that is not loaded."""

    kind = "not_loaded"


class BadRequestError(WalkableError, ValueError):
    """A request has an unknown or ill-typed field."""

    kind = "bad_request"


_BY_KIND = {error.kind: error for error in WalkableError.__subclasses__()}


def of_kind(kind: str, message: str) -> WalkableError:
    return _BY_KIND.get(kind, WalkableError)(message)
