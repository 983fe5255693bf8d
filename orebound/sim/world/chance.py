"""Random numbers with explicit state (SplitMix64), so that a seed replays exactly."""

import numpy as np
from numpy.typing import NDArray

from orebound.compiled import compiled

Stream = NDArray[np.uint64]  # of length 1


@compiled
def scramble(value: np.uint64) -> np.uint64:
    value = (value ^ (value >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    value = (value ^ (value >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return value ^ (value >> np.uint64(31))


@compiled
def uniform(stream: Stream) -> float:
    """In [0, 1)."""
    stream[0] += np.uint64(0x9E3779B97F4A7C15)
    return float(np.int64(scramble(stream[0]) >> np.uint64(11))) * 2.0**-53


@compiled
def between(stream: Stream, low: float, high: float) -> float:
    return low + (high - low) * uniform(stream)


@compiled
def below(stream: Stream, limit: int) -> int:
    """A whole number in [0, limit)."""
    return int(uniform(stream) * limit)
