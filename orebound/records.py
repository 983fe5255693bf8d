"""NumPy records whose fields are known by name, so that a stored one outlives its layout."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np


def record(ints: str = "", floats: str = "", flags: str = "", **others: Any) -> np.dtype:
    scalars = ((ints, np.int64), (floats, np.float64), (flags, np.bool_))
    fields = [(name, kind) for names, kind in scalars for name in names.split()]
    return np.dtype([*fields, *others.items()], align=True)


def leaves(records: np.ndarray, prefix: str = "") -> Iterator[tuple[str, np.ndarray]]:
    """A view of each field that is no record itself, with a path such as "player.x"."""
    for name in records.dtype.names or ():
        if records[name].dtype.names:
            yield from leaves(records[name], f"{prefix}{name}.")
        else:
            yield prefix + name, records[name]


def converted(fields: Mapping[str, np.ndarray], dtype: np.dtype) -> np.ndarray:
    """One record from the `leaves` of one of another layout. Whatever they lack reads as zero."""
    result = np.zeros(1, dtype)
    for path, target in leaves(result):
        if path in fields:
            source = fields[path]
            shared = tuple(
                slice(min(pair)) for pair in zip(source.shape, target.shape, strict=True)
            )
            np.copyto(target[shared], source[shared], casting="same_kind")
    return result


def check_ranges(
    records: np.ndarray, ranges: Mapping[str, tuple[float, float]], usual: tuple[float, float]
) -> None:
    """Raises ValueError for a number outside its inclusive range, named by path or last name."""
    for path, values in leaves(records):
        low, high = ranges.get(path) or ranges.get(path.rpartition(".")[2], usual)
        if not ((low <= values) & (values <= high)).all():
            raise ValueError(f"{path} is not between {low:,} and {high:,}")
