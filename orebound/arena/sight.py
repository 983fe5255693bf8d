"""The resources to which the player has a line of sight, worked out from the grid and entities."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from orebound.arena.senses import Senses
from orebound.errors import OreboundError
from orebound.game import things

if TYPE_CHECKING:
    from orebound.arena.description import Arena

EYE_HEIGHT = 1.62
_SAMPLES = np.linspace(0, 1, 32)[:, None, None]  # along each line
_TOP_FACE = (0.5, 0.95, 0.5)


class Sighting(NamedTuple):
    distance: float  # from the eye
    x: float
    y: float
    z: float
    item: str  # that lies there, or that the block drops
    loose: bool
    worth: float  # the reward for all of it


def in_sight(arena: "Arena", senses: Senses) -> list[Sighting]:
    """In any direction, within the task's `sight.range`, the nearest first."""
    if not arena.sight:
        raise OreboundError(f"{arena.name}: sight: is missing, and this agent needs it")
    feet = np.array(senses.stats[:3])
    origin, eye = np.floor(feet) + arena.grid.low, np.add(feet, (0, EYE_HEIGHT, 0))
    blocks = senses.blocks.transpose(2, 0, 1)
    is_minable = np.zeros(len(things.THINGS), bool)
    is_minable[list(arena.minable)] = True
    y, z, x = np.unravel_index(np.flatnonzero(is_minable.take(senses.blocks)), senses.blocks.shape)
    found = [
        (arena.minable[block], False, things.THINGS[block].drop_count[0])
        for block in blocks[x, y, z].tolist()
    ]
    found += [(int(thing), True, amount) for thing, *_, amount in senses.items.tolist()]
    tops = np.column_stack([x, y, z]) + origin + _TOP_FACE
    points = np.concatenate([tops, np.add(senses.items[:, 1:4], (0, 0.1, 0))])
    distances = np.linalg.norm(points - eye, axis=1)
    near = np.flatnonzero(distances <= arena.sight.range)
    clear = near[_unobstructed(blocks, eye - origin, points[near] - origin)]
    sightings = []
    for n in clear.tolist():
        thing, loose, amount = found[n]
        if name := arena.collectable.get(thing):
            worth = amount * arena.rewards.items.get(name, 0)
            sightings.append(Sighting(distances.item(n), *points[n].tolist(), name, loose, worth))  # type: ignore[call-arg]
    return sorted(sightings)


def _unobstructed(blocks: np.ndarray, eye: np.ndarray, points: np.ndarray) -> np.ndarray:
    cells = np.minimum((eye + _SAMPLES * (points - eye)).astype(int), np.subtract(blocks.shape, 1))
    solid = things.IS_SOLID[blocks[cells[..., 0], cells[..., 1], cells[..., 2]]]
    return ~(solid & (cells != cells[-1]).any(axis=2)).any(axis=0)
