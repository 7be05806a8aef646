"""Settings as the text that their flags would take."""

from collections.abc import Iterable, Mapping
from numbers import Real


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


def as_text(settings: Mapping[str, object] | None) -> list[tuple[str, str]]:
    return [(name, text) for name, value in (settings or {}).items() for text in _texts(value)]
