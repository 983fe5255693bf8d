"""Seeded random maps. Every one is solvable, though some need a lucky guess."""

from typing import NamedTuple

import numpy as np

from orebound.errors import OreboundError
from orebound.golem.grid import grid_of
from orebound.golem.maps import Map

SIDE = 10
MAX_HAZARDS = 30  # of each kind
CLUSTER = 3
_GRID = grid_of(SIDE, SIDE)
_START = (SIDE - 1) * SIDE  # bottom left


class Difficulty(NamedTuple):
    pits: int
    monsters: int
    clustered: bool = False  # the pits come in groups of three that touch


DIFFICULTIES = {
    "easy": Difficulty(1, 1),
    "normal": Difficulty(6, 3),
    "clustered": Difficulty(6, 3, clustered=True),
    "hard": Difficulty(10, 7),
}


def random_map(seed: int, difficulty: Difficulty = DIFFICULTIES["normal"]) -> Map:
    """Nothing is kept away from the start, and only a map with no way to the gold is redrawn."""
    if not all(0 <= count <= MAX_HAZARDS for count in (difficulty.pits, difficulty.monsters)):
        raise OreboundError(f"a map has 0 to {MAX_HAZARDS} pits and monsters, not {difficulty}")
    # A stream apart from default_rng(seed), which is the player's own.
    rng = np.random.default_rng(np.random.SeedSequence(seed, spawn_key=[0]))
    while True:
        free = [tile for tile in rng.permutation(SIDE * SIDE).tolist() if tile != _START]
        pits = _take_pits(free, difficulty)
        gold, *monsters = (free[n] for n in rng.permutation(len(free))[: 1 + difficulty.monsters])
        chart = Map(SIDE, SIDE, _START, gold, pits, frozenset(monsters), f"seed{seed}")
        if chart.solvable:
            return chart


def _take_pits(shuffled: list[int], difficulty: Difficulty) -> frozenset[int]:
    pits: list[int] = []
    for count in range(difficulty.pits):
        group = pits[count - count % CLUSTER :] if difficulty.clustered else []
        beside = {tile for pit in group for tile in _GRID.neighbours[pit]}
        pits.append(
            next((tile for tile in shuffled if tile in beside), shuffled[0])
            if beside
            else shuffled[0]
        )
        shuffled.remove(pits[-1])
    return frozenset(pits)
