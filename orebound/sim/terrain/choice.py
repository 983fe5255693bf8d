"""Picks the terrain that a task names."""

from functools import lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from orebound.sim.terrain.generator import Generator
from orebound.sim.terrain.saves import Save
from orebound.sim.terrain.source import Chunks, Start, Terrain


class EmptyTerrain:
    def chunks(self, seed: int, places: NDArray[np.int64]) -> Chunks:
        count = len(places)
        return Chunks(
            np.empty((count, 0, 16, 16), np.uint16),
            np.zeros(count, np.int64),
            np.zeros((count, 16, 16), np.uint8),
        )

    def start(self, seed: int) -> Start:
        return Start.on_column(0, 0)


def open_terrain(kind: str, save: Path | None = None) -> Terrain:
    if save is not None:
        return _open_save(Path(save).expanduser().resolve())
    return EmptyTerrain() if kind == "void" else Generator(all_forest=kind == "forest")


@lru_cache(maxsize=4)
def _open_save(path: Path) -> Save:
    return Save(path)
