"""Sky light and block light, each from 0 to 15.

A cell's light follows from its block and its six neighbours, and only one lighting of the world
obeys that rule everywhere. So one routine brightens and darkens alike: recompute a queued cell,
and if it changed, queue the neighbours that it lights or used to light.
"""

import numpy as np

from orebound.compiled import compiled, signed
from orebound.game import things
from orebound.sim.world.cells import (
    BLOCK_OF,
    CODE_BITS,
    FULL_LIGHT,
    GLOW_SHIFT,
    LAYER,
    LIGHT_BITS,
    SHADOW_BITS,
    SHADOW_SHIFT,
    SLOT_SHIFT,
    X_BITS,
    Y_BITS,
    Z_BITS,
    cell_at,
    queue_light,
    read,
    write,
)
from orebound.sim.world.pages import has_room
from orebound.sim.world.state import World
from orebound.sim.world.storage import MAX_QUEUED

DOWN, UP = 4, 5  # among the neighbours
NOWHERE = -1
# By a block's code.
_OPACITY, _GLOW = things.OPACITY[BLOCK_OF].astype(np.uint8), things.GLOW[BLOCK_OF].astype(np.uint8)
LOSS = np.maximum(_OPACITY, 1)  # of light that enters it


@compiled
def sky_light(world: World, x: int, y: int, z: int) -> int:
    return sky_of(cell_at(world, x, y, z))


@compiled
def block_light(world: World, x: int, y: int, z: int) -> int:
    return cell_at(world, x, y, z) >> GLOW_SHIFT


@compiled
def sky_of(cell: int) -> int:
    return FULL_LIGHT - (cell >> SHADOW_SHIFT & FULL_LIGHT)


@compiled
def sky_from_above(above: int, code: int) -> int:
    """Full sunlight alone falls undimmed."""
    if above == FULL_LIGHT and _OPACITY[code] == 0:
        return FULL_LIGHT
    return max(above - LOSS[code], 0)


@compiled
def outshines(source: int, cell: int) -> bool:
    """Whether a cell is darker than its neighbour `source` should make it."""
    loss = signed(LOSS[cell & CODE_BITS])
    by_sky = sky_of(source) - loss > sky_of(cell)
    return by_sky | ((source >> GLOW_SHIFT) - loss > cell >> GLOW_SHIFT)


@compiled
def settle_light(world: World) -> None:
    """Brings light up to date with every `set_block` since the last call.

    If the pool runs low it leaves the rest for `ChunkManager.load_missing`.
    """
    queue = world.land.light_queue
    while (queue.count or queue.overflowed) and has_room(world, 1):
        _drain(world)
        if queue.overflowed:
            queue.overflowed = False
            for slot in range(len(queue.slots)):
                if queue.slots[slot]:
                    queue.slots[slot] = False
                    _review_chunk(world, slot)


@compiled
def _review_chunk(world: World, slot: int) -> None:
    for y in range(world.land.chunks[slot].top - 1, -1, -1):
        for column in range(LAYER):
            queue_light(world, slot << SLOT_SHIFT | y * LAYER | column)
        _drain(world)


@compiled
def _drain(world: World) -> None:
    queue = world.land.light_queue
    while queue.count and has_room(world, 1):
        address = signed(queue.addresses[queue.first])
        queue.first = (queue.first + 1) & (MAX_QUEUED - 1)
        queue.count -= 1
        _relight(world, address)


@compiled
def _relight(world: World, address: int) -> None:
    around = _neighbours(world, address)
    old = read(world, address)
    code = old & CODE_BITS
    shadow, glow = SHADOW_BITS, 0
    for other in around:
        if other != NOWHERE:
            cell = read(world, other)
            shadow, glow = min(shadow, cell & SHADOW_BITS), max(glow, cell >> GLOW_SHIFT)
    above = FULL_LIGHT if around[UP] == NOWHERE else sky_of(read(world, around[UP]))
    sky = max(sky_of(shadow) - LOSS[code], sky_from_above(above, code))
    glow = max(glow - LOSS[code], _GLOW[code])
    new = old & ~LIGHT_BITS | (FULL_LIGHT - sky) << SHADOW_SHIFT | glow << GLOW_SHIFT
    if new == old:
        return
    write(world, address, new)
    dimmed = sky < sky_of(old) or glow < old >> GLOW_SHIFT
    for other in around:
        if other != NOWHERE:
            cell = read(world, other)
            in_sunbeam = other == around[DOWN] and sky == FULL_LIGHT != sky_of(old)
            if outshines(new, cell) or in_sunbeam or (dimmed and cell & LIGHT_BITS != SHADOW_BITS):
                queue_light(world, other)


@compiled
def _neighbours(world: World, address: int) -> tuple[int, int, int, int, int, int]:
    """By side. NOWHERE stands for one outside the loaded world."""
    height = address & Y_BITS
    return (
        address - 1 if address & 0x0F else across_border(world, address, -1, 0),
        address + 1 if ~address & 0x0F else across_border(world, address, 1, 0),
        address - 16 if address & 0xF0 else across_border(world, address, 0, -1),
        address + 16 if ~address & 0xF0 else across_border(world, address, 0, 1),
        address - LAYER if height else NOWHERE,
        address + LAYER if height != Y_BITS else NOWHERE,
    )


@compiled
def across_border(world: World, address: int, dx: int, dz: int) -> int:
    """The address one step out of a chunk, if the chunk on that side is loaded."""
    bits = X_BITS if dx else Z_BITS
    # Subtracting a coordinate's bits adds one to it, with the carry passing over the others.
    other = address & ~bits | (address & bits) - (bits if dx + dz > 0 else 1) & bits
    here, there = world.land.chunks[address >> SLOT_SHIFT], world.land.chunks[other >> SLOT_SHIFT]
    adjoins = there.resident and there.cx == here.cx + dx and there.cz == here.cz + dz
    return other if adjoins else NOWHERE
