"""What a task puts into a world, or takes out of it, by no key press."""

import numpy as np
from numpy.typing import NDArray

from orebound.compiled import kernel
from orebound.game import creatures
from orebound.sim.rules.boxes import box_of, overlap
from orebound.sim.rules.entities import add_entity, sweep_away


@kernel
def summon(
    worlds: np.ndarray,
    index: int,
    kind: int,
    x: float,
    y: float,
    z: float,
    persistent: bool,
    still: bool,
) -> None:
    mob = add_entity(worlds[index], kind, x, y, z)
    mob.persistent, mob.still = persistent, still


@kernel
def strew(worlds: np.ndarray, index: int, items: NDArray[np.int64]) -> None:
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
