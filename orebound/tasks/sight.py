"""The resources to which the player has a line of sight, worked out from the grid and entities."""

from typing import NamedTuple

import numpy as np

from orebound.errors import OreboundError
from orebound.game import things
from orebound.game.constants import EYE_HEIGHT
from orebound.tasks.raw import RawObservation
from orebound.tasks.task import Task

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


def in_sight(task: Task, raw: RawObservation) -> list[Sighting]:
    """In any direction, within the task's `sight.range`, the nearest first."""
    if not task.sight:
        raise OreboundError(f"{task.name}: sight: is missing, and this agent needs it")
    feet = np.array(raw.stats[:3])
    origin, eye = np.floor(feet) + task.grid.low, np.add(feet, (0, EYE_HEIGHT, 0))
    blocks = raw.blocks.transpose(2, 0, 1)
    is_minable = np.zeros(len(things.THINGS), bool)
    is_minable[list(task.minable)] = True
    y, z, x = np.unravel_index(np.flatnonzero(is_minable.take(raw.blocks)), raw.blocks.shape)
    found = [
        (task.minable[block], False, things.THINGS[block].drop_count[0])
        for block in blocks[x, y, z].tolist()
    ]
    found += [(int(thing), True, amount) for thing, *_, amount in raw.items.tolist()]
    tops = np.column_stack([x, y, z]) + origin + _TOP_FACE
    points = np.concatenate([tops, np.add(raw.items[:, 1:4], (0, 0.1, 0))])
    distances = np.linalg.norm(points - eye, axis=1)
    near = np.flatnonzero(distances <= task.sight.range)
    clear = near[_unobstructed(blocks, eye - origin, points[near] - origin)]
    sightings = []
    for n in clear.tolist():
        thing, loose, amount = found[n]
        if name := task.collectable.get(thing):
            worth = amount * task.rewards.items.get(name, 0)
            sightings.append(
                Sighting._make((distances.item(n), *points[n].tolist(), name, loose, worth))
            )
    return sorted(sightings)


def _unobstructed(blocks: np.ndarray, eye: np.ndarray, points: np.ndarray) -> np.ndarray:
    cells = np.minimum((eye + _SAMPLES * (points - eye)).astype(int), np.subtract(blocks.shape, 1))
    solid = things.IS_SOLID[blocks[cells[..., 0], cells[..., 1], cells[..., 2]]]
    return ~(solid & (cells != cells[-1]).any(axis=2)).any(axis=0)
