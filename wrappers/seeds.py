"""World seeds. Those for evaluation lie below 2**52 and those for training above: none is both."""

from collections.abc import Iterator

import numpy as np

from orebound.errors import OreboundError

MAX_SEED = 2**32 - 1
MAX_EPISODES = 1_000_000
FIRST_TRAINING_SEED = 2**52


def check_seed(seed: int) -> None:
    if not 0 <= seed <= MAX_SEED:
        raise OreboundError(f"seed must be from 0 to {MAX_SEED}, not {seed}")


def evaluation_seeds(seed: int, episodes: int) -> range:
    """Two values of `seed` share no world."""
    check_seed(seed)
    if not 1 <= episodes <= MAX_EPISODES:
        raise OreboundError(f"episodes must be from 1 to {MAX_EPISODES}, not {episodes}")
    return range(seed * MAX_EPISODES, seed * MAX_EPISODES + episodes)


def training_seeds(seed: int, *stream: int) -> Iterator[int]:
    """An endless supply. Each `stream` (a rank, a stage...) has worlds of its own."""
    check_seed(seed)
    rng = np.random.default_rng(np.random.SeedSequence(seed, spawn_key=stream))
    while True:
        yield FIRST_TRAINING_SEED + int(rng.integers(FIRST_TRAINING_SEED))
