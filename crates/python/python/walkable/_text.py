"""Settings as the text that their flags would take, and requests as JSON."""

import json
from collections.abc import Iterable, Mapping
from numbers import Real
from typing import Any

import numpy as np


def _is_list(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str)


def _text(value: object) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, Iterable) and _is_list(value):
        return ",".join(map(_text, value))
    return str(value)


def _texts(value: object) -> list[str]:
    """One text, or several for a setting that is repeated. A list of numbers is one value."""
    if isinstance(value, Mapping):
        return [f"{key}={_text(item)}" for key, item in value.items()]
    if isinstance(value, Iterable) and _is_list(value):
        items = list(value)
        return [_text(items)] if any(isinstance(item, Real) for item in items) else [_text(item) for item in items]
    return [] if value is None else [_text(value)]


def settings(given: Mapping[str, object] | None) -> list[tuple[str, str]]:
    return [(name, text) for name, value in (given or {}).items() for text in _texts(value)]


def _plain(value: object) -> object:
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    raise TypeError(f"a request cannot hold a {type(value).__name__}")


def request(given: Mapping[str, object]) -> str:
    return json.dumps(given, default=_plain)


def additions(links: object, volumes: object, obstacles: object) -> str:
    return request({"links": links, "volumes": volumes, "obstacles": obstacles})


def collider(given: Mapping[str, Any]) -> tuple[str, list[object]]:
    """A collider's small fields as JSON, and its arrays as they are. Rows of heights tell their `columns`."""
    fields = dict(given)
    arrays = [fields.pop(name, ()) for name in ("vertices", "triangles", "heights", "holes")]
    if np.ndim(arrays[2]) == 2:
        fields.setdefault("columns", np.shape(arrays[2])[1])
    if np.ndim(fields.get("matrix", ())) == 2:
        fields["matrix"] = np.ravel(fields["matrix"], order="F")
    return request(fields), arrays
