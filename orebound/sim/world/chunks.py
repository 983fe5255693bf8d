"""Moves whole chunks in and out of a world. Outside it, a chunk is block ids as [y, z, x]."""

import numpy as np
from numpy.typing import NDArray

from orebound.compiled import compiled, kernel
from orebound.game import things
from orebound.sim.world.cells import (
    BARE_CELL,
    BLOCK_BITS,
    FULL_LIGHT,
    LAYER,
    LIGHT_BITS,
    SHADOW_BITS,
    SHADOW_SHIFT,
    SLOT_SHIFT,
    cell_of,
    doubt_light,
    read,
    slot_of,
)
from orebound.sim.world.light import (
    LOSS,
    NOWHERE,
    across_border,
    outshines,
    settle_light,
    sky_from_above,
    sky_of,
)
from orebound.sim.world.state import World

Bytes = NDArray[np.uint8]

# Has a place for any byte. A block that glows is marked by a glow bit, to be found in passing.
_GLOWS = 0x8000
_UNLIT_CELL = np.zeros(256, np.uint16)
_UNLIT_CELL[: len(BARE_CELL)] = BARE_CELL | SHADOW_BITS | (things.GLOW > 0) * _GLOWS


@kernel
def install_chunks(
    worlds: np.ndarray,
    index: int,
    places: NDArray[np.int64],
    blocks: Bytes,
    tops: NDArray[np.int64],
    biomes: Bytes,
) -> None:
    """Loads chunk `places[n]` (cx, cz) over whatever its slot held, and lights it.

    It is `blocks[n]` below `tops[n]`, and air from there up whatever `blocks` holds.
    """
    world = worlds[index]
    for n in range(len(places)):
        slot = slot_of(places[n, 0], places[n, 1])
        chunk = world.chunks[slot]
        top = _true_top(blocks[n], tops[n])
        for cell in range(top * LAYER, chunk.top * LAYER):
            world.cells[slot, cell] = 0
        for z in range(16):
            for x in range(16):
                chunk.biomes[z, x] = biomes[n, z, x]
        chunk.cx, chunk.cz, chunk.top = places[n, 0], places[n, 1], top
        chunk.loaded, chunk.edited = True, False
        _copy_unlit(world, slot, blocks[n])
        _shine_down(world, slot)
        for dx, dz in ((-1, 0), (1, 0), (0, -1), (0, 1)):
            _doubt_border(world, slot, dx, dz)
        settle_light(world)


def chunk_blocks(worlds: np.ndarray, index: int, slot: int) -> Bytes:
    """The blocks in a slot, up to its top."""
    top = worlds["chunks"]["top"][index, slot]
    cells = worlds["cells"][index, slot, : top * LAYER]
    return (cells & BLOCK_BITS).astype(np.uint8).reshape(top, 16, 16)


@compiled
def _true_top(blocks: Bytes, top: int) -> int:
    for y in range(top - 1, -1, -1):
        found = 0
        for z in range(16):
            for x in range(16):
                found |= blocks[y, z, x]
        if found:
            return y + 1
    return 0


@compiled
def _copy_unlit(world: World, slot: int, blocks: Bytes) -> None:
    for y in range(world.chunks[slot].top):
        layer = world.cells[slot, y * LAYER :]
        found = 0
        for z in range(16):
            for x in range(16):
                cell = _UNLIT_CELL[blocks[y, z, x]]
                layer[z * 16 + x] = cell
                found |= cell
        if found & _GLOWS:
            for column in range(LAYER):
                if layer[column] & _GLOWS:
                    layer[column] ^= _GLOWS
                    doubt_light(world, slot << SLOT_SHIFT | y * LAYER | column)


@compiled
def _shine_down(world: World, slot: int) -> None:
    """Lets sky light fall straight down, and doubts the cells that it would also reach sideways."""
    top = world.chunks[slot].top
    for y in range(top - 1, -1, -1):
        layer = world.cells[slot, y * LAYER :]
        brightest = 0
        for column in range(LAYER):
            above = FULL_LIGHT if y == top - 1 else sky_of(layer[column + LAYER])
            sky = sky_from_above(above, layer[column] & BLOCK_BITS)
            layer[column] ^= sky << SHADOW_SHIFT
            brightest |= sky
        if brightest == 0:
            return
        for column in range(LAYER):
            cell = layer[column]
            if cell and LOSS[cell & BLOCK_BITS] < FULL_LIGHT:
                x, z = column & 15, column >> 4
                shadow = min(
                    layer[column - (x > 0)] & SHADOW_BITS,
                    layer[column + (x < 15)] & SHADOW_BITS,
                    layer[column - 16 * (z > 0)] & SHADOW_BITS,
                    layer[column + 16 * (z < 15)] & SHADOW_BITS,
                )
                if outshines(shadow, cell):
                    doubt_light(world, slot << SLOT_SHIFT | y * LAYER | column)


@compiled
def _doubt_border(world: World, slot: int, dx: int, dz: int) -> None:
    """Doubts the cells on both sides of a border that light should cross."""
    ours = slot << SLOT_SHIFT | cell_of(15 * (dx > 0), 0, 15 * (dz > 0))
    theirs = across_border(world, ours, dx, dz)
    if theirs == NOWHERE:
        return
    stride = 16 if dx else 1
    for y in range(max(world.chunks[slot].top, world.chunks[theirs >> SLOT_SHIFT].top)):
        for along in range(16):
            offset = y * LAYER + along * stride
            here, there = read(world, ours + offset), read(world, theirs + offset)
            if (here ^ there) & LIGHT_BITS:
                if outshines(there, here):
                    doubt_light(world, ours + offset)
                if outshines(here, there):
                    doubt_light(world, theirs + offset)
