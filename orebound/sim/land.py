"""Keeps the chunks around one player loaded, and remembers the changed ones that are not."""

import math
import mmap
import zlib
from collections.abc import Mapping, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from orebound.errors import OreboundError
from orebound.game import things
from orebound.game.biomes import BIOMES
from orebound.game.constants import WORLD_BORDER
from orebound.sim.rules.horizon import MOST_MISSING, list_missing
from orebound.sim.rules.start import populate
from orebound.sim.terrain.choice import EmptyTerrain
from orebound.sim.terrain.source import Chunks, Terrain
from orebound.sim.world.cells import BARE_CELL, BLOCK_BITS, LAYER, SHADOW_SHIFT, slot_of
from orebound.sim.world.chunks import chunk_blocks, install_chunks, paint_boxes, rebuild
from orebound.sim.world.state import WORLD
from orebound.sim.world.storage import HEIGHT, VIEW_DISTANCE, WINDOW
from orebound.tasks.scene import Box

Place = tuple[int, int]  # cx, cz
MAX_BLOCKS_READ = 2**24
_LOOK_AHEAD = 4  # blocks beyond sight that a walker's chunks are loaded: batches are cheaper


class SavedLand(NamedTuple):
    """The arrays of a saved state. The layers of all chunks are stacked as [layer, z, x]."""

    boxes: np.ndarray
    chunks: np.ndarray  # [n, (cx, cz, top, edited)]
    biomes: np.ndarray
    blocks: np.ndarray
    light: np.ndarray  # block light * 16 + 15 - sky light
    shelved_chunks: np.ndarray  # [n, (cx, cz, top)]
    shelved_blocks: np.ndarray


class Land:
    def __init__(self, worlds: np.ndarray, index: int, terrain: Terrain) -> None:
        self._worlds, self._index, self._terrain = worlds, index, terrain
        self._land = worlds["land"][index]
        self._slots = self._land["chunks"]
        self._seed, self._boxes = 0, np.empty((0, 7), np.int64)
        self._shelved: dict[Place, bytes] = {}  # compressed blocks

    def begin(self, seed: int, boxes: Sequence[Sequence[int]] | np.ndarray) -> None:
        """Loads a new episode's chunks around where the player has been put."""
        self._seed, self._shelved = seed, {}
        self._boxes = np.array(boxes, np.int64).reshape(-1, 7)
        player = self._worlds["player"][self._index]
        self._land["centre_x"] = math.floor(player["x"])
        self._land["centre_z"] = math.floor(player["z"])
        before = self._slots["loaded"].copy()
        self._slots["loaded"] = False
        new = places = self._missing()
        if isinstance(self._terrain, EmptyTerrain):
            new = self._reuse(before, places)
        install_chunks(self._worlds, self._index, new, *self._unloaded(new))
        populate(self._worlds, self._index, places)

    def load_missing(self) -> None:
        places = self._missing()
        slots = _slots_of(places)
        for slot in slots[self._slots["loaded"][slots] & self._slots["edited"][slots]]:
            place = int(self._slots["cx"][slot]), int(self._slots["cz"][slot])
            self._shelve(place, chunk_blocks(self._worlds, self._index, slot))
        install_chunks(self._worlds, self._index, places, *self._unloaded(places))
        populate(self._worlds, self._index, places)

    def save(self) -> dict[str, np.ndarray]:
        slots = np.flatnonzero(self._slots["loaded"])
        chunks = self._slots[slots]
        cells = _stacked([self._land["cells"][n, : self._slots["top"][n] * LAYER] for n in slots])
        shelved = [self._unshelved(place) for place in self._shelved]
        return SavedLand(
            self._boxes,
            np.stack([chunks[name] for name in ("cx", "cz", "top", "edited")], axis=1),
            chunks["biomes"],
            cells & BLOCK_BITS,
            (cells >> SHADOW_SHIFT).astype(np.uint8),
            np.array(
                [(*place, len(blocks)) for place, blocks in zip(self._shelved, shelved)], np.int64
            ).reshape(-1, 3),
            _stacked(shelved),
        )._asdict()

    def load(self, saved: SavedLand) -> None:
        """Once the rest of the world is restored."""
        self._seed, self._boxes = int(self._worlds["seed"][self._index]), saved.boxes
        self._land["centre_x"] = 2**62  # so that the next tick looks for missing chunks
        for slot, top in enumerate(self._slots["top"].tolist()):
            self._land["cells"][slot, : top * LAYER] = 0
        self._slots[:] = 0
        cells = BARE_CELL[saved.blocks] | saved.light.astype(np.uint16) << SHADOW_SHIFT
        for (cx, cz, top, edited), biomes, layers in zip(
            saved.chunks.tolist(), saved.biomes, _unstacked(cells, saved.chunks)
        ):
            self._slots[slot_of(cx, cz)] = cx, cz, top, True, edited, biomes
            self._land["cells"][slot_of(cx, cz), : top * LAYER] = layers.ravel()
        self._shelved = {}
        for (cx, cz, _), blocks in zip(
            saved.shelved_chunks.tolist(), _unstacked(saved.shelved_blocks, saved.shelved_chunks)
        ):
            self._shelve((cx, cz), blocks)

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

    def _missing(self) -> NDArray[np.int64]:
        places, distance = np.empty((MOST_MISSING, 2), np.int64), VIEW_DISTANCE + _LOOK_AHEAD
        return places[: list_missing(self._worlds, self._index, distance, places)]

    def _reuse(self, before: NDArray[np.bool_], places: NDArray[np.int64]) -> NDArray[np.int64]:
        """Keeps the last episode's chunks, as lighting an arena anew takes a hundred steps.

        Gives the places still to be loaded, among them all of an arena that is out of sight.
        """
        wanted = dict.fromkeys(map(tuple, places.tolist()))
        if len(self._boxes):
            middle = np.array([self._land["centre_x"], self._land["centre_z"]]) >> 4
            low = np.maximum(self._boxes[:, [1, 3]].min(axis=0) >> 4, middle - WINDOW // 2)
            high = np.minimum((self._boxes[:, [4, 6]].max(axis=0) >> 4) + 1, middle + WINDOW // 2)
            wanted |= dict.fromkeys(product(*map(range, low, high)))
        places = np.array(list(wanted), np.int64)
        slots = _slots_of(places)
        kept = before[slots] & (self._slots["cx"][slots] == places[:, 0])
        kept &= self._slots["cz"][slots] == places[:, 1]
        before[slots[kept]] = False
        if self._slots["top"][before].any():  # its light and shade would linger next door
            return places
        self._slots["loaded"][slots[kept]] = True
        rebuild(self._worlds, self._index, self._boxes, np.zeros((HEIGHT, 16, 16), np.uint8))
        return places[~kept]

    def _shelve(self, place: Place, blocks: np.ndarray) -> None:
        self._shelved[place] = zlib.compress(blocks.astype(np.uint8).tobytes(), 1)

    def _unshelved(self, place: Place) -> NDArray[np.uint8]:
        return np.frombuffer(zlib.decompress(self._shelved[place]), np.uint8).reshape(-1, 16, 16)

    def _chunk(self, cx: int, cz: int) -> NDArray[np.uint8]:
        slot = self._slots[slot_of(cx, cz)]
        if slot["loaded"] and (slot["cx"], slot["cz"]) == (cx, cz):
            return chunk_blocks(self._worlds, self._index, slot_of(cx, cz))
        chunks = self._unloaded(np.array([[cx, cz]]))
        return chunks.blocks[0, : chunks.tops[0]]

    def _unloaded(self, places: NDArray[np.int64]) -> Chunks:
        """The terrain, under the scene's boxes and the player's changes."""
        chunks = self._terrain.chunks(self._seed, places)
        if not len(self._boxes) and not self._shelved:
            return chunks
        blocks, tops = np.zeros((len(places), HEIGHT, 16, 16), np.uint8), chunks.tops.copy()
        for n, top in enumerate(tops.tolist()):
            blocks[n, :top] = chunks.blocks[n, :top]
        paint_boxes(self._boxes, places, blocks, tops)
        for n, (cx, cz) in enumerate(places.tolist()):
            if (cx, cz) in self._shelved:
                kept = self._unshelved((cx, cz))
                blocks[n, : len(kept)], tops[n] = kept, len(kept)
        return Chunks(blocks, tops, chunks.biomes)


def make_worlds(count: int, terrain: Terrain) -> tuple[np.ndarray, list[Land]]:
    """Empty worlds. Mapped memory is taken page by page, so the air above the land is free."""
    worlds = np.frombuffer(mmap.mmap(-1, count * WORLD.itemsize, access=mmap.ACCESS_COPY), WORLD)
    return worlds, [Land(worlds, index, terrain) for index in range(count)]


def checked_land(arrays: Mapping[str, np.ndarray]) -> SavedLand:
    """Raises ValueError for arrays that would send a kernel out of bounds."""
    saved = SavedLand(*(arrays[name] for name in SavedLand._fields))
    layers, shelved = int(saved.chunks[:, 2].sum()), int(saved.shelved_chunks[:, 2].sum())
    count, last_thing, far = len(saved.chunks), len(things.THINGS) - 1, 2**30
    expected = {  # the type, the shape, and the least and most of each column
        "boxes": (
            np.int64,
            (len(saved.boxes), 7),
            [0, *[-far, 0, -far] * 2],
            [last_thing, *[far, HEIGHT - 1, far] * 2],
        ),
        "chunks": (np.int64, (count, 4), [-far, -far, 0, 0], [far, far, HEIGHT, 1]),
        "biomes": (np.uint8, (count, 16, 16), 0, len(BIOMES) - 1),
        "blocks": (np.uint16, (layers, 16, 16), 0, last_thing),
        "light": (np.uint8, (layers, 16, 16), 0, 255),
        "shelved_chunks": (
            np.int64,
            (len(saved.shelved_chunks), 3),
            [-far, -far, 0],
            [far, far, HEIGHT],
        ),
        "shelved_blocks": (np.uint16, (shelved, 16, 16), 0, last_thing),
    }
    for name, (dtype, shape, least, most) in expected.items():
        array = arrays[name]
        if (array.dtype, array.shape) != (dtype, shape) or ((array < least) | (array > most)).any():
            raise ValueError(f"its {name} are out of range")
    if len(set(_slots_of(saved.chunks).tolist())) < count:
        raise ValueError("two of its chunks lie in one place")
    return saved


def _slots_of(places: np.ndarray) -> np.ndarray:
    return np.array([slot_of(cx, cz) for cx, cz in places[:, :2].tolist()], np.int64)


def _stacked(chunks: Sequence[np.ndarray]) -> NDArray[np.uint16]:
    return np.concatenate([np.empty(0, np.uint16), *map(np.ravel, chunks)]).reshape(-1, 16, 16)


def _unstacked(layers: np.ndarray, chunks: np.ndarray) -> list[np.ndarray]:
    return np.split(layers, np.cumsum(chunks[:, 2]))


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
