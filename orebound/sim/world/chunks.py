"""Moves whole chunks in and out of a world. Outside it, a chunk is block ids as [y, z, x]."""

import numpy as np
from numpy.typing import NDArray

from orebound.sim.compiled import kernel
from orebound.sim.world.cells import cell_of, slot_of

Bytes = NDArray[np.uint8]


@kernel
def install_chunks(
    worlds: np.ndarray,
    index: int,
    places: NDArray[np.int64],
    blocks: Bytes,
    tops: NDArray[np.int64],
    biomes: Bytes,
) -> None:
    """Loads chunk `places[n]` (cx, cz) over whatever its slot held.

    It is `blocks[n]` below `tops[n]`, and air from there up whatever `blocks` holds.
    """
    world = worlds[index]
    for n in range(len(places)):
        slot = slot_of(places[n, 0], places[n, 1])
        chunk = world.chunks[slot]
        for y in range(max(chunk.top, tops[n])):
            for z in range(16):
                for x in range(16):
                    world.cells[slot, cell_of(x, y, z)] = blocks[n, y, z, x] if y < tops[n] else 0
        for z in range(16):
            for x in range(16):
                chunk.biomes[z, x] = biomes[n, z, x]
        chunk.cx, chunk.cz, chunk.top = places[n, 0], places[n, 1], tops[n]
        chunk.loaded, chunk.edited = True, False


def chunk_blocks(worlds: np.ndarray, index: int, slot: int) -> Bytes:
    """The blocks in a slot, up to its top."""
    top = worlds["chunks"]["top"][index, slot]
    return worlds["cells"][index, slot, : top * 256].astype(np.uint8).reshape(top, 16, 16)
