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
    block_at,
    cell_of,
    doubt_light,
    read,
    set_block,
    signed,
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
Ints = NDArray[np.int64]

# Has a place for any byte. A block that glows is marked by a glow bit, to be found in passing.
_GLOWS = 0x8000
_UNLIT_CELL = np.zeros(256, np.uint16)
_UNLIT_CELL[: len(BARE_CELL)] = BARE_CELL | SHADOW_BITS | (things.GLOW > 0) * _GLOWS


@kernel
def install_chunks(
    worlds: np.ndarray,
    index: int,
    places: Ints,
    blocks: Bytes,
    tops: Ints,
    biomes: Bytes,
) -> None:
    """Loads chunk `places[n]` (cx, cz) over whatever its slot held, and lights it.

    It is `blocks[n]` below `tops[n]`, and air from there up whatever `blocks` holds.
    """
    world = worlds[index]
    for n in range(len(places)):
        slot = slot_of(places[n, 0], places[n, 1])
        chunk = world.land.chunks[slot]
        top = _true_top(blocks[n], tops[n])
        for cell in range(top * LAYER, chunk.top * LAYER):
            world.land.cells[slot, cell] = 0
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


@kernel
def paint_boxes(boxes: Ints, places: Ints, blocks: Bytes, tops: Ints) -> None:
    """Fills boxes [n, (block, x0, y0, z0, x1, y1, z1)] in chunks as high as the world."""
    for n in range(len(places)):
        tops[n] = _paint(boxes, places[n, 0], places[n, 1], blocks[n], tops[n])


@kernel
def rebuild(worlds: np.ndarray, index: int, boxes: Ints, wanted: Bytes) -> None:
    """Makes the loaded chunks hold these boxes alone. `wanted` is a chunk of air, and stays so.

    Only the blocks that differ are touched, so most of the light stands.
    """
    world = worlds[index]
    for chunk in world.land.chunks:
        if chunk.loaded:
            left, back = chunk.cx * 16, chunk.cz * 16
            for y in range(_paint(boxes, chunk.cx, chunk.cz, wanted, chunk.top)):
                for z in range(16):
                    for x in range(16):
                        block = signed(wanted[y, z, x])
                        if block_at(world, left + x, y, back + z) != block:
                            set_block(world, left + x, y, back + z, block)
                        wanted[y, z, x] = things.AIR
    settle_light(world)
    for slot, chunk in enumerate(world.land.chunks):
        chunk.edited = False
        while chunk.top and _is_clear(world.land.cells[slot, (chunk.top - 1) * LAYER :]):
            chunk.top -= 1


@compiled
def _is_clear(layer: np.ndarray) -> bool:
    found = 0
    for column in range(LAYER):
        found |= layer[column]
    return found == 0


@compiled
def _paint(boxes: Ints, cx: int, cz: int, blocks: Bytes, top: int) -> int:
    """Returns `top`, raised above whatever it painted."""
    for n in range(len(boxes)):
        block, x0, y0, z0, x1, y1, z1 = boxes[n]
        for z in range(max(z0 - cz * 16, 0), min(z1 - cz * 16 + 1, 16)):
            for x in range(max(x0 - cx * 16, 0), min(x1 - cx * 16 + 1, 16)):
                top = max(top, y1 + 1)
                for y in range(y0, y1 + 1):
                    blocks[y, z, x] = block
    return top


def chunk_blocks(worlds: np.ndarray, index: int, slot: int) -> Bytes:
    """The blocks in a slot, up to its top."""
    top = worlds["land"]["chunks"]["top"][index, slot]
    cells = worlds["land"]["cells"][index, slot, : top * LAYER]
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
    for y in range(world.land.chunks[slot].top):
        layer = world.land.cells[slot, y * LAYER :]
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
    top = world.land.chunks[slot].top
    for y in range(top - 1, -1, -1):
        layer = world.land.cells[slot, y * LAYER :]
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
    for y in range(max(world.land.chunks[slot].top, world.land.chunks[theirs >> SLOT_SHIFT].top)):
        for along in range(16):
            offset = y * LAYER + along * stride
            here, there = read(world, ours + offset), read(world, theirs + offset)
            if (here ^ there) & LIGHT_BITS:
                if outshines(there, here):
                    doubt_light(world, ours + offset)
                if outshines(here, there):
                    doubt_light(world, theirs + offset)
