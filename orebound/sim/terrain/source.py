"""What the simulator asks of any terrain."""

from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray


class Chunks(NamedTuple):
    """Valid until the same thread next asks any terrain for chunks, which may reuse the arrays."""

    blocks: NDArray[np.uint16]  # [chunk, y, z, x], C order; anything may lie at or above `tops`
    tops: NDArray[np.int64]  # [chunk]: there is only air from this height up
    biomes: NDArray[np.uint8]  # [chunk, z, x]


class Start(NamedTuple):
    x: float
    y: float | None  # None for the top solid or liquid block
    z: float

    @classmethod
    def on_column(cls, x: int, z: int) -> "Start":
        return cls(x + 0.5, None, z + 0.5)


class Terrain(Protocol):
    """Serves many worlds, from several threads at once. A seed is in [0, 2**63)."""

    def chunks(self, seed: int, places: NDArray[np.int64]) -> Chunks:
        """The chunks at `places` [chunk, (cx, cz)]: the same whatever was asked before."""

    def start(self, seed: int) -> Start:
        """Where the player's feet are put."""
