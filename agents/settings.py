"""Settings are frozen dataclasses, which may nest. These helpers check, store and compare them."""

import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import fields, is_dataclass, replace
from typing import Any, TypeVar

from orebound.errors import OreboundError

Settings = TypeVar("Settings")

_RULES: dict[str, Callable[[float], bool]] = {
    "above 0": lambda value: 0 < value < math.inf,
    "0 or more": lambda value: 0 <= value < math.inf,
    "from 0 to 1": lambda value: 0 <= value <= 1,
}


def require(settings: object, rule: str, *names: str) -> None:
    for name in names:
        value = getattr(settings, name)
        if not _RULES[rule](value):
            raise OreboundError(f"{name} must be {rule}, not {value}")


def restored(defaults: Settings, stored: Any, name: str = "settings") -> Settings:
    """`defaults` with the values that JSON kept of `dataclasses.asdict`."""
    if is_dataclass(defaults) and isinstance(stored, dict):
        if unknown := stored.keys() - {field.name for field in fields(defaults)}:
            raise OreboundError(f"unknown setting {min(unknown)!r}")
        values = {key: restored(getattr(defaults, key), stored[key], key) for key in stored}
        return replace(defaults, **values)  # type: ignore[return-value, type-var]
    kind = {tuple: list, float: int | float}.get(type(defaults), type(defaults))
    if not (isinstance(stored, kind) or defaults is None):  # type: ignore[arg-type]
        raise OreboundError(f"{name} cannot be {stored!r}")
    return tuple(stored) if isinstance(stored, list) else stored  # type: ignore[return-value]


def differences(old: Mapping[str, Any], new: Mapping[str, Any]) -> Iterator[str]:
    """Each value that two nested dicts disagree on, in words."""
    for key, value in new.items():
        if isinstance(value, dict) and isinstance(old.get(key, {}), dict):
            yield from (f"{key}.{each}" for each in differences(old.get(key, {}), value))
        elif old.get(key) != value:
            yield f"{key} {old.get(key)}, not {value}"
