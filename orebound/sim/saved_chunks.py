"""A world's chunks as the arrays of a saved state. The layers of all are stacked [layer, z, x]."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from orebound.game.biomes import BIOMES
from orebound.game.constants import HEIGHT
from orebound.game.things import THINGS
from orebound.sim.world.cells import slot_of

_FAR = 2**30


class SavedChunks(NamedTuple):
    boxes: np.ndarray
    chunks: np.ndarray  # [n, (cx, cz, top, edited)]
    biomes: np.ndarray
    blocks: np.ndarray
    light: np.ndarray  # block light * 16 + 15 - sky light
    evicted_chunks: np.ndarray  # [n, (cx, cz, top)]
    shelved_chunks: np.ndarray  # the same
    shelved_blocks: np.ndarray


def checked_chunks(arrays: Mapping[str, np.ndarray]) -> SavedChunks:
    """Raises ValueError for arrays that would send a kernel out of bounds."""
    saved = SavedChunks(*(arrays[name] for name in SavedChunks._fields))
    layers, shelved = saved.chunks[:, 2].sum(), saved.shelved_chunks[:, 2].sum()
    last, least, most = len(THINGS) - 1, [-_FAR, -_FAR, 0], [_FAR, _FAR, HEIGHT]
    corners = [0, *[-_FAR, 0, -_FAR] * 2], [last, *[_FAR, HEIGHT - 1, _FAR] * 2]
    expected = {  # the type, the shape, and the range of each column
        "boxes": (np.int64, (len(saved.boxes), 7), *corners),
        "chunks": (np.int64, (len(saved.chunks), 4), [*least, 0], [*most, 1]),
        "biomes": (np.uint8, (len(saved.chunks), 16, 16), 0, len(BIOMES) - 1),
        "blocks": (np.uint16, (layers, 16, 16), 0, last),
        "light": (np.uint8, (layers, 16, 16), 0, 255),
        "evicted_chunks": (np.int64, (len(saved.evicted_chunks), 3), least, most),
        "shelved_chunks": (np.int64, (len(saved.shelved_chunks), 3), least, most),
        "shelved_blocks": (np.uint16, (shelved, 16, 16), 0, last),
    }
    for name, (dtype, shape, low, high) in expected.items():
        array = arrays[name]
        if (array.dtype, array.shape) != (dtype, shape) or ((array < low) | (array > high)).any():
            raise ValueError(f"its {name} are out of range")
    slots = [slot_of(*row[:2]) for row in saved.chunks.tolist() + saved.evicted_chunks.tolist()]
    if len(set(slots)) < len(slots):
        raise ValueError("two of its chunks lie in one place")
    return saved


def stacked(chunks: Sequence[np.ndarray]) -> np.ndarray:
    return np.concatenate([np.empty((0, 16, 16), np.uint16), *chunks])


def unstacked(chunks: np.ndarray, layers: np.ndarray) -> Iterator[tuple[list[int], np.ndarray]]:
    """Each row of a table of chunks, with its layers."""
    return zip(chunks.tolist(), np.split(layers, np.cumsum(chunks[:, 2])))
