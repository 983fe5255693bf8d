"""Picks an action for each player from a row of weights."""

import numpy as np
from numpy.typing import NDArray

from orebound.wrappers.programs import ObservationBatch


def draw(weights: np.ndarray, observations: ObservationBatch) -> NDArray[np.int64]:
    return sample(weights, lots(observations))


def lots(observations: ObservationBatch) -> NDArray[np.float64]:
    """From each player's own randomness, so that an episode replays alike in any batch."""
    return np.array([player.rng.random() for player in observations.players])


def sample(weights: np.ndarray, uniforms: np.ndarray) -> NDArray[np.int64]:
    """The action that each row's number in [0, 1) falls on. One of weight 0 never comes."""
    totals = weights.cumsum(-1, dtype=np.float64)
    return (totals <= uniforms[..., None] * totals[:, -1:]).sum(-1)
