"""What arenas ask of a world: task commands and Malmo's observations."""

import math

import numpy as np
from numpy.typing import NDArray

from orebound.compiled import compiled, kernel
from orebound.game import creatures, things
from orebound.sim.rules.aim import BLOCK_REACH, MOB_REACH, eye_of, first_block, gaze
from orebound.sim.rules.boxes import box_of, overlap, ray_entry
from orebound.sim.rules.entities import add_entity, sweep_away
from orebound.sim.world.cells import block_at
from orebound.sim.world.state import World

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Bytes = NDArray[np.uint8]

# As in orebound.arena.senses, which gives the order of the numbers below too.
MISS, BLOCK, MOB, ITEM = range(4)
RAY_LENGTH = 50.0
_BY_ITS_NAME = np.array([things.BY_NAME[name] for name in things.NAMES], np.uint8)


@kernel
def summon(
    worlds: np.ndarray, index: int, kind: int, x: float, y: float, z: float, still: bool
) -> None:
    mob = add_entity(worlds[index], kind, x, y, z)
    mob.persistent, mob.still = True, still


@kernel
def strew(worlds: np.ndarray, index: int, items: Ints) -> None:
    for n in range(len(items)):
        thing, x, y, z = items[n]
        item = add_entity(worlds[index], creatures.ITEM, x + 0.5, y + 0.5, z + 0.5)
        item.thing, item.amount = thing, 1


@kernel
def clear_cell(worlds: np.ndarray, index: int, x: float, y: float, z: float) -> None:
    world = worlds[index]
    for entity in world.entities[: world.entity_count]:
        if overlap(box_of(entity), (x, y, z, x + 1, y + 1, z + 1)):
            entity.kind = creatures.NOBODY
    sweep_away(world)


@kernel
def read_senses(
    worlds: np.ndarray,
    indices: Ints,
    low: tuple[int, int, int],
    stats: Floats,
    rays: Floats,
    blocks: Bytes,
    inventories: Ints,
    bodies: Floats,
    ends: Ints,
) -> None:
    """`bodies` gets each world's mobs and then its items, and `ends` the row after each."""
    row = 0
    for n in range(len(indices)):
        world: World = worlds[indices[n]]
        _read_stats(world, stats[n])
        _read_ray(world, rays[n])
        _read_grid(world, low, blocks[n])
        for stack in world.stacks[: world.slots_used]:
            inventories[n, things.SHOWN_AS[stack.thing]] += stack.amount
        for entity in world.entities[: world.entity_count]:
            if creatures.IS_MOB[entity.kind]:
                _write(
                    bodies[row], (float(entity.kind), entity.x, entity.y, entity.z, entity.health)
                )
                row += 1
        ends[n, 0] = row
        for entity in world.entities[: world.entity_count]:
            if entity.kind == creatures.ITEM:
                thing, amount = float(entity.thing), float(entity.amount)
                _write(bodies[row], (thing, entity.x, entity.y, entity.z, amount))
                row += 1
        ends[n, 1] = row


@compiled
def _write(row: Floats, numbers: tuple[float, ...]) -> None:
    for column in range(len(numbers)):
        row[column] = numbers[column]


@compiled
def _read_stats(world: World, row: Floats) -> None:
    player, deeds = world.player, world.deeds
    pose = player.x, player.y, player.z, player.yaw, player.pitch
    body = max(player.health, 0.0), float(world.hunger.food), float(player.air)
    _write(row, pose + body + (float(deeds.mob_kills), deeds.damage_dealt))


@compiled
def _read_ray(world: World, row: Floats) -> None:
    eye, way = eye_of(world), gaze(world.player.yaw, world.player.pitch)
    wall = first_block(world, eye, way, RAY_LENGTH, False)
    nearest = wall.distance
    if wall.block != things.AIR:
        x, y, z = eye[0] + nearest * way[0], eye[1] + nearest * way[1], eye[2] + nearest * way[2]
        kind, in_range = float(_BY_ITS_NAME[wall.block]), 1.0 * (nearest <= BLOCK_REACH)
        _write(row, (float(BLOCK), kind, nearest, in_range, x, y, z))
    for entity in world.entities[: world.entity_count]:
        is_mob = creatures.IS_MOB[entity.kind]
        distance = ray_entry(box_of(entity), eye, way)[0]
        if distance < nearest and (is_mob or entity.kind == creatures.ITEM):
            nearest, in_range = distance, 1.0 * (distance < MOB_REACH)
            hit, kind = (
                float(MOB if is_mob else ITEM),
                float(entity.kind if is_mob else entity.thing),
            )
            _write(row, (hit, kind, nearest, in_range, entity.x, entity.y, entity.z))


@compiled
def _read_grid(world: World, low: tuple[int, int, int], blocks: Bytes) -> None:
    player = world.player
    x0, y0, z0 = math.floor(player.x), math.floor(player.y), math.floor(player.z)
    for y in range(blocks.shape[0]):
        for z in range(blocks.shape[1]):
            for x in range(blocks.shape[2]):
                block = block_at(world, x0 + low[0] + x, y0 + low[1] + y, z0 + low[2] + z)
                blocks[y, z, x] = _BY_ITS_NAME[block]
