"""Dropped items and falling blocks."""

import math

from orebound.compiled import compiled
from orebound.game import creatures, things
from orebound.sim.rules.boxes import box_of, grown, overlap
from orebound.sim.rules.edits import AROUND, change_block
from orebound.sim.rules.entities import drop_item
from orebound.sim.rules.health import VOID
from orebound.sim.rules.inventory import give
from orebound.sim.rules.movement import feel_liquids, move
from orebound.sim.world.cells import block_at
from orebound.sim.world.state import Entity, World

PICKUP_DELAY = 10
ITEM_LIFETIME = 6000


@compiled
def tumble(world: World, item: Entity) -> None:
    # A resting item looks for a change around it only now and then: there may be hundreds.
    if not item.on_ground or item.vx != 0 or item.vz != 0 or item.age % 4 == 0:
        feel_liquids(world, item)
        _squeeze_out(world, item)
        _fall(world, item)
    if item.age >= PICKUP_DELAY and overlap(grown(box_of(world.player), 1.0, 0.5), box_of(item)):
        item.amount = give(world, item.thing, item.amount)
    if item.amount == 0 or item.in_lava or item.age >= ITEM_LIFETIME or item.y < VOID:
        item.kind = creatures.NOBODY


@compiled
def sink(world: World, block: Entity) -> None:
    """A falling block lands as a block, or as an item where a torch or the like is in its way."""
    _fall(world, block)
    if block.on_ground or block.y < VOID:
        block.kind = creatures.NOBODY
        x, y, z = math.floor(block.x), math.floor(block.y + 0.5), math.floor(block.z)
        if is_replaceable(block_at(world, x, y, z)):
            change_block(world, x, y, z, block.thing)
        else:
            drop_item(world, block.thing, 1, block.x, block.y, block.z)


@compiled
def is_replaceable(block: int) -> bool:
    return not things.IS_SOLID[block] and (things.DROP[block] == things.AIR)


@compiled
def _fall(world: World, entity: Entity) -> None:
    entity.vy -= 0.04
    move(world, entity, 0.0, False)
    drag = 0.588 if entity.on_ground else 0.98
    entity.vx, entity.vy, entity.vz = entity.vx * drag, entity.vy * 0.98, entity.vz * drag
    if abs(entity.vx) + abs(entity.vz) < 1e-3:
        entity.vx = entity.vz = 0.0


@compiled
def _squeeze_out(world: World, item: Entity) -> None:
    x, y, z = math.floor(item.x), math.floor(item.y + item.height / 2), math.floor(item.z)
    if not things.IS_SOLID[block_at(world, x, y, z)]:
        return
    for dx, dy, dz in AROUND:
        if dy == 0 and not things.IS_SOLID[block_at(world, x + dx, y, z + dz)]:
            item.vx, item.vz = 0.2 * dx, 0.2 * dz
            return
    item.y += 0.2
    item.vy = 0.04
