"""Moves whole chunks in and out of a world. Outside it, a chunk is block ids as [y, z, x]."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from orebound.compiled import compiled, inlined, kernel, signed
from orebound.game import things
from orebound.sim.world.cells import (
    CODE_BITS,
    CODE_OF,
    FULL_LIGHT,
    LAYER,
    LIGHT_BITS,
    SHADOW_BITS,
    SHADOW_SHIFT,
    SLOT_SHIFT,
    is_loaded,
    place_of,
    queue_light,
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
from orebound.sim.world.pages import free_pages, has_room, pool_of, take_page
from orebound.sim.world.state import World
from orebound.sim.world.storage import PAGE_HEIGHT, PAGES_A_CHUNK

Blocks = NDArray[np.uint16]
Ints = NDArray[np.int64]

DONE = -1
# A block that glows is marked by a glow bit, to be found in passing.
_GLOWS = 0x8000
_UNLIT_CELL = (CODE_OF | SHADOW_BITS | (things.GLOW > 0) * _GLOWS).astype(np.uint16)


@compiled
def pages_below(top: Any) -> Any:
    """Of a height, or an array of them."""
    return (top + PAGE_HEIGHT - 1) // PAGE_HEIGHT


@kernel
def install_chunks(
    worlds: np.ndarray,
    index: int,
    places: Ints,
    blocks: Blocks,
    tops: Ints,
    biomes: NDArray[np.uint8],
    start: int,
) -> int:
    """Loads chunk `places[n]` (cx, cz) over whatever its slot held, and lights it.

    It is `blocks[n]` below `tops[n]`, and air from there up whatever `blocks` holds. Unless this
    returns DONE, enlarge the pool and call again with what it returned as `start`.
    """
    world = worlds[index]
    world.land.revision += 1  # light that had to wait may settle
    for n in range(start, len(places) + 1):
        settle_light(world)
        if not has_room(world, 1 if n == len(places) else pages_below(tops[n]) + 1):
            return n
        if n < len(places):
            install(world, places[n, 0], places[n, 1], blocks[n], tops[n], biomes[n])
    return DONE


@kernel
def evict(worlds: np.ndarray, index: int, slots: Ints) -> None:
    for slot in slots:
        worlds[index].land.chunks[slot].resident = False
        free_pages(worlds[index], slot, signed(0))


@compiled
def install(world: World, cx: int, cz: int, blocks: Blocks, top: int, biomes: np.ndarray) -> None:
    slot = slot_of(cx, cz)
    chunk = world.land.chunks[slot]
    while top and is_clear(blocks[top - 1]):
        top -= 1
    chunk.top = max(top, chunk.top) if is_loaded(world, cx * 16, cz * 16) else top
    chunk.cx, chunk.cz, chunk.loaded, chunk.resident, chunk.edited = cx, cz, True, True, False
    world.land.revision += 1
    chunk.revision = world.land.revision
    for z in range(16):
        for x in range(16):
            world.land.biomes[slot, z, x] = biomes[z, x]
    free_pages(world, slot, signed(0))
    for page in range(pages_below(top)):
        take_page(world, slot * PAGES_A_CHUNK + page)
    for y in range(top):
        _copy_unlit(world, slot, y, blocks[y])
    _shine_down(world, slot, top)
    for dx, dz in ((-1, 0), (1, 0), (0, -1), (0, 1)):
        _queue_border(world, slot, dx, dz)


@inlined
def layer_start(world: World, slot: int, y: int) -> int:
    """Where it starts in the pool."""
    return place_of(world, slot << SLOT_SHIFT | y * LAYER)


@compiled
def is_clear(layer: np.ndarray) -> bool:
    found = 0
    for cell in layer.flat:
        found |= cell
    return found == 0


@compiled
def _copy_unlit(world: World, slot: int, y: int, blocks: Blocks) -> None:
    layer, found = pool_of(world)[layer_start(world, slot, y) :], 0
    for z in range(16):
        for x in range(16):
            cell = _UNLIT_CELL[blocks[z, x]]
            layer[z * 16 + x] = cell
            found |= cell
    if found & _GLOWS:
        for column in range(LAYER):
            if layer[column] & _GLOWS:
                layer[column] ^= _GLOWS
                queue_light(world, slot << SLOT_SHIFT | y * LAYER | column)


@compiled
def _shine_down(world: World, slot: int, top: int) -> None:
    """Lets sky light fall straight down, and queues the cells that it would also reach sideways."""
    upper = pool_of(world)  # which starts with sunlit air
    for y in range(top - 1, -1, -1):
        layer, brightest = pool_of(world)[layer_start(world, slot, y) :], 0
        for column in range(LAYER):
            sky = sky_from_above(sky_of(upper[column]), layer[column] & CODE_BITS)
            layer[column] ^= sky << SHADOW_SHIFT
            brightest |= sky
        if brightest == 0:
            return
        for column in range(LAYER):
            cell = layer[column]
            if cell and LOSS[cell & CODE_BITS] < FULL_LIGHT:
                x, z = column & 15, column >> 4
                shadow = min(
                    layer[column - (x > 0)] & SHADOW_BITS,
                    layer[column + (x < 15)] & SHADOW_BITS,
                    layer[column - 16 * (z > 0)] & SHADOW_BITS,
                    layer[column + 16 * (z < 15)] & SHADOW_BITS,
                )
                if outshines(shadow, cell):
                    queue_light(world, slot << SLOT_SHIFT | y * LAYER | column)
        upper = layer


@compiled
def _queue_border(world: World, slot: int, dx: int, dz: int) -> None:
    """Queues the cells on both sides of a border that light should cross."""
    ours = slot << SLOT_SHIFT | 15 * (dx > 0) | 0xF0 * (dz > 0)
    theirs = across_border(world, ours, dx, dz)
    if theirs == NOWHERE:
        return
    chunks, cells, stride = world.land.chunks, pool_of(world), 16 if dx else 1
    for y in range(max(chunks[slot].top, chunks[theirs >> SLOT_SHIFT].top)):
        near = cells[place_of(world, ours + y * LAYER) :]
        far = cells[place_of(world, theirs + y * LAYER) :]
        for along in range(16):
            here, there = signed(near[along * stride]), signed(far[along * stride])
            if (here ^ there) & LIGHT_BITS:
                if outshines(there, here):
                    queue_light(world, ours + y * LAYER + along * stride)
                if outshines(here, there):
                    queue_light(world, theirs + y * LAYER + along * stride)
