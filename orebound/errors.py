"""The error for everything that a user can put right."""

import difflib
from collections.abc import Iterable


class OreboundError(ValueError):
    """Bad input or a missing requirement. The command line shows its message alone."""


def nearest(name: object, names: Iterable[str]) -> str:
    return difflib.get_close_matches(str(name).lower()[:60], list(names), 1, cutoff=0)[0]


def unknown(what: str, name: object, names: Iterable[str]) -> str:
    """The message for a name that is none of these."""
    return f"unknown {what} {name!r:.60}; the nearest is {nearest(name, names)!r}"
