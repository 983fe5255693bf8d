"""Keeps the chunks around one player loaded, and remembers the changed ones that are not."""

import zlib
from collections.abc import Sequence
from itertools import product

import numpy as np
from numpy.typing import NDArray

from orebound.errors import OreboundError
from orebound.sim.rules.horizon import MOST_MISSING, list_missing
from orebound.sim.rules.start import populate
from orebound.sim.scene import WORLD_BORDER, Box
from orebound.sim.terrain.source import Chunks, Terrain
from orebound.sim.world.cells import slot_of
from orebound.sim.world.chunks import chunk_blocks, install_chunks
from orebound.sim.world.state import HEIGHT, VIEW_DISTANCE

Place = tuple[int, int]  # cx, cz
MAX_BLOCKS_READ = 2**24
_LOOK_AHEAD = 4  # blocks beyond sight that a walker's chunks are loaded: batches are cheaper


class Land:
    def __init__(self, worlds: np.ndarray, index: int, terrain: Terrain) -> None:
        self._worlds, self._index, self._terrain = worlds, index, terrain
        self._slots = worlds["chunks"][index]
        self.seed = 0
        self.boxes: Sequence[Box] = ()
        self.shelved: dict[Place, bytes] = {}  # compressed blocks

    def begin(self, seed: int, boxes: Sequence[Box]) -> None:
        self.seed, self.boxes, self.shelved = seed, boxes, {}
        self._slots["loaded"] = False
        self.load_missing()

    def load_missing(self) -> None:
        places, distance = np.empty((MOST_MISSING, 2), np.int64), VIEW_DISTANCE + _LOOK_AHEAD
        places = places[: list_missing(self._worlds, self._index, distance, places)]
        slots = np.array([slot_of(cx, cz) for cx, cz in places.tolist()], np.int64)
        for slot in slots[self._slots["loaded"][slots] & self._slots["edited"][slots]]:
            place = int(self._slots["cx"][slot]), int(self._slots["cz"][slot])
            blocks = chunk_blocks(self._worlds, self._index, slot)
            self.shelved[place] = zlib.compress(blocks.tobytes(), 1)
        install_chunks(self._worlds, self._index, places, *self._unloaded(places))
        populate(self._worlds, self._index, places)

    def blocks(self, low: Sequence[int], high: Sequence[int]) -> NDArray[np.uint8]:
        """Block ids between inclusive corners, as [x, y, z]. Reading changes nothing."""
        (x0, y0, z0), (x1, y1, z1) = map(int, low), map(int, high)
        shape = x1 - x0 + 1, y1 - y0 + 1, z1 - z0 + 1
        if min(shape) < 1:
            raise OreboundError(f"the corner {tuple(low)} must not exceed {tuple(high)}")
        padded = (shape[0] + 15) * max(shape[1], 16) * (shape[2] + 15)
        if padded > MAX_BLOCKS_READ or max(map(abs, (x0, x1, z0, z1))) > WORLD_BORDER:
            raise OreboundError(
                f"read at most {MAX_BLOCKS_READ:,} blocks inside the world's border"
            )
        box = Box(0, x0, y0, z0, x1, y1, z1)
        found = np.zeros(shape, np.uint8)
        for cx, cz in product(*box.chunks()):
            blocks = self._chunk(cx, cz)
            ys, zs, xs = part = _part_in_chunk(box, cx, cz, len(blocks))
            found[_moved(xs, cx * 16 - x0), _moved(ys, -y0), _moved(zs, cz * 16 - z0)] = blocks[
                part
            ].transpose(2, 0, 1)
        return found

    def _chunk(self, cx: int, cz: int) -> NDArray[np.uint8]:
        slot = self._slots[slot_of(cx, cz)]
        if slot["loaded"] and (slot["cx"], slot["cz"]) == (cx, cz):
            return chunk_blocks(self._worlds, self._index, slot_of(cx, cz))
        chunks = self._unloaded(np.array([[cx, cz]]))
        return chunks.blocks[0, : chunks.tops[0]]

    def _unloaded(self, places: NDArray[np.int64]) -> Chunks:
        """The terrain, under the scene's boxes and the player's changes."""
        chunks = self._terrain.chunks(self.seed, places)
        if not self.boxes and not self.shelved:
            return chunks
        blocks, tops = np.zeros((len(places), HEIGHT, 16, 16), np.uint8), chunks.tops.copy()
        for n, (cx, cz) in enumerate(places.tolist()):
            if (cx, cz) in self.shelved:
                kept = np.frombuffer(zlib.decompress(self.shelved[cx, cz]), np.uint8)
                tops[n] = len(kept) // 256
                blocks[n, : tops[n]] = kept.reshape(-1, 16, 16)
                continue
            blocks[n, : tops[n]] = chunks.blocks[n, : tops[n]]
            for box in self.boxes:
                if box.x0 >> 4 <= cx <= box.x1 >> 4 and box.z0 >> 4 <= cz <= box.z1 >> 4:
                    blocks[n][_part_in_chunk(box, cx, cz, HEIGHT)] = box.block
                    tops[n] = max(tops[n], box.y1 + 1)
        return Chunks(blocks, tops, chunks.biomes)


def _part_in_chunk(box: Box, cx: int, cz: int, top: int) -> tuple[slice, slice, slice]:
    """As [y, z, x]."""
    y0 = max(box.y0, 0)
    return (
        slice(y0, max(min(box.y1 + 1, top), y0)),
        slice(max(box.z0 - cz * 16, 0), min(box.z1 - cz * 16 + 1, 16)),
        slice(max(box.x0 - cx * 16, 0), min(box.x1 - cx * 16 + 1, 16)),
    )


def _moved(part: slice, by: int) -> slice:
    return slice(part.start + by, part.stop + by)
