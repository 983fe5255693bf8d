"""Terrain from a real save: its largest rectangle of finished chunks, mirrored without end."""

from collections.abc import Set
from functools import lru_cache
from pathlib import Path
from random import Random

import numpy as np
from numpy.typing import NDArray

from orebound.errors import OreboundError
from orebound.sim.terrain.anvil import parse_chunk, populated_chunks
from orebound.sim.terrain.source import Chunks
from orebound.sim.terrain.spawning import start_near

CHUNKS_KEPT_UNPACKED = 4096


class Save:
    """Inside the rectangle (`xs` by `zs`, in chunks) coordinates are the save's own."""

    def __init__(self, path: Path) -> None:
        self._packed = populated_chunks(path)
        # The game populates a square that is half a chunk off, so a chunk needs three neighbours.
        finished = {
            (x, z)
            for x, z in self._packed
            if {(x - 1, z), (x, z - 1), (x - 1, z - 1)} <= self._packed.keys()
        }
        if not finished:
            raise OreboundError(f"{path} has no finished chunks: walk about in it, and save again")
        self.xs, self.zs = largest_rectangle(finished)
        self._unpacked = lru_cache(CHUNKS_KEPT_UNPACKED)(self._unpack)

    def chunks(self, seed: int, places: NDArray[np.int64]) -> Chunks:
        found = [self._mirrored(cx, cz) for cx, cz in places.tolist()]
        tops = np.array([len(blocks) for blocks, _ in found], np.int64)
        chunks = Chunks(
            np.empty((len(found), tops.max(initial=0), 16, 16), np.uint8),
            tops,
            np.empty((len(found), 16, 16), np.uint8),
        )
        for n, (blocks, biomes) in enumerate(found):
            chunks.blocks[n, : len(blocks)], chunks.biomes[n] = blocks, biomes
        return chunks

    def spawn(self, seed: int) -> tuple[int, int]:
        random = Random(int(seed))
        x, z = (random.randrange(side.start * 16, side.stop * 16) for side in (self.xs, self.zs))
        return start_near(self, seed, random, x, z)

    def _mirrored(self, cx: int, cz: int) -> tuple[NDArray[np.uint8], NDArray[np.uint8]]:
        (cx, way_x), (cz, way_z) = _reflect(cx, self.xs), _reflect(cz, self.zs)
        blocks, biomes = self._unpacked(cx, cz)
        return blocks[:, ::way_z, ::way_x], biomes[::way_z, ::way_x]

    def _unpack(self, cx: int, cz: int) -> tuple[NDArray[np.uint8], NDArray[np.uint8]]:
        chunk = parse_chunk(self._packed[cx, cz])
        return chunk.blocks(), chunk.biomes


def _reflect(index: int, side: range) -> tuple[int, int]:
    """The chunk that shows at this index, and -1 if it shows reversed."""
    copy, offset = divmod(index - side.start, len(side))
    return (side[-1 - offset], -1) if copy % 2 else (side[offset], 1)


def largest_rectangle(places: Set[tuple[int, int]]) -> tuple[range, range]:
    # For each place: the tallest rectangle that ends in its row and holds it, as wide as it can be.
    in_order = sorted(places)
    row_start: dict[tuple[int, int], int] = {}
    row_stop: dict[tuple[int, int], int] = {}
    for x, z in in_order:
        row_start[x, z] = row_start.get((x, z - 1), z)
    for x, z in reversed(in_order):
        row_stop[x, z] = row_stop.get((x, z + 1), z + 1)
    rectangles: dict[tuple[int, int], tuple[range, range]] = {}
    for x, z in in_order:
        row = range(row_start[x, z], row_stop[x, z])
        xs, zs = rectangles.get((x - 1, z), (range(x, x), row))
        zs = range(max(zs.start, row.start), min(zs.stop, row.stop))
        rectangles[x, z] = range(xs.start, x + 1), zs
    return max(rectangles.values(), key=lambda sides: len(sides[0]) * len(sides[1]))
