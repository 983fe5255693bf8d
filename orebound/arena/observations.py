"""What a task file shows the agent of its senses, and the same as a network's input."""

import math
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from orebound.arena import tables
from orebound.arena.layout import BLOCKS, ITEMS, MOBS
from orebound.arena.senses import FULL_AIR, ITEM, MISS, MOB, Grid, Senses, Stats
from orebound.game import creatures

if TYPE_CHECKING:
    from orebound.arena.description import Arena

HEARING = 16.0  # blocks, at which a mob's sounds fade out
_SCALES = Stats(20, 10, 20, 180, 90, 20, 20, FULL_AIR, 10, 200)
_TEN_BLOCKS = 10.0


def observe(arena: "Arena", senses: Senses) -> dict[str, np.ndarray]:
    asked = arena.observations
    seen: dict[str, np.ndarray] = {}
    if asked.stats:
        stats = senses.stats._replace(yaw=math.remainder(senses.stats.yaw, 360))
        seen["stats"] = np.array([getattr(stats, name) for name in asked.stats], np.float32)
    if asked.grid:
        inner = Grid(asked.grid.low, asked.grid.high)  # type: ignore[arg-type]
        seen["grid"] = arena.grid.part(senses.blocks, inner).copy()
    if asked.maps:
        seen["maps"] = _maps(asked.maps, arena.grid, senses)
    if asked.ray:
        ray = senses.ray
        seen["ray"] = np.array([ray.hit, ray.kind, ray.distance, ray.in_range], np.float32)
    if asked.entities:
        seen["entities"] = _entities(asked.entities, senses)
    if asked.sound:
        seen["sound"] = _sound(senses)
    return seen


def encode(arena: "Arena", seen: dict[str, np.ndarray]) -> NDArray[np.float32]:
    """Lengths are scaled, and ids become flags for the things and mobs that there are."""
    parts = [np.zeros(0)]
    for name, values in seen.items():
        if name == "stats":
            values = values / [getattr(_SCALES, stat) for stat in arena.observations.stats]
        elif name == "grid":
            values = values[..., None] == arena.palette
        elif name == "ray":
            hit, kind, distance, in_range = values
            flags = _kind_flags(arena, np.array([hit == MOB]), np.array([kind]))[0]
            values = np.array([*flags, hit == MISS, hit == ITEM, distance / _TEN_BLOCKS, in_range])
        elif name == "entities":
            creature, thing, lengths = values[:, 0], values[:, 1], values[:, 2:]
            is_mob = creatures.IS_MOB[creature.astype(int)]
            flags = _kind_flags(arena, is_mob, np.where(is_mob, creature, thing))
            values = np.column_stack([flags, lengths / _TEN_BLOCKS])
        parts.append(values.ravel())
    return np.concatenate(parts, dtype=np.float32)


def ahead_and_left(stats: Stats, x: float, z: float) -> tuple[float, float]:
    """Where a point lies from the player."""
    sine, cosine = math.sin(math.radians(stats.yaw)), math.cos(math.radians(stats.yaw))
    dx, dz = x - stats.x, z - stats.z
    return dz * cosine - dx * sine, dx * cosine + dz * sine


def _kind_flags(arena: "Arena", is_mob: np.ndarray, kinds: np.ndarray) -> np.ndarray:
    is_mob, kinds = is_mob[:, None], kinds[:, None]
    return np.hstack([is_mob & (kinds == list(MOBS.values())), ~is_mob & (kinds == arena.palette)])


def _maps(maps: tables.Maps, grid: Grid, senses: Senses) -> NDArray[np.float32]:
    """As [layer, row, column], turned so that rows run ahead and columns to the left."""
    side, stats = maps.radius, senses.stats
    drawn = np.zeros((len(maps.layers), 2 * side + 1, 2 * side + 1), np.float32)
    for flat, layer in zip(drawn, maps.layers.values()):
        low, high = sorted(layer.heights)
        blocks = grid.part(senses.blocks, Grid((-side, low, -side), (side, high, side)))
        for name in layer.blocks:
            flat[(blocks == BLOCKS[name]).any(axis=0)] = layer.value
        if layer.items:
            x, y, z = (np.floor(senses.items[:, 1:4]) - np.floor(stats[:3])).astype(int).T
            shown = (senses.items[:, :1] == [ITEMS[name] for name in layer.items]).any(axis=1)
            shown &= (np.maximum(abs(x), abs(z)) <= side) & (low <= y) & (y <= high)
            flat[z[shown] + side, x[shown] + side] = layer.value
    return np.rot90(drawn, round(stats.yaw / 90), axes=(1, 2)).copy()


def _entities(nearest: tables.Nearest, senses: Senses) -> NDArray[np.float32]:
    """Rows of (creature, thing, ahead, left, up, life or quantity), the nearest first."""
    stats = senses.stats
    bodies = [(kind, 0, *rest) for kind, *rest in senses.mobs]
    bodies += [(creatures.ITEM, *item) for item in senses.items.tolist()]
    rows = [
        (creature, thing, *ahead_and_left(stats, x, z), y - stats.y, amount)
        for creature, thing, x, y, z, amount in bodies
        if math.dist((x, y, z), stats[:3]) <= nearest.range
    ]
    rows = sorted(rows, key=lambda row: math.hypot(*row[2:5]))[: nearest.most]
    return np.array(rows + [(0,) * 6] * (nearest.most - len(rows)), np.float32)


def _sound(senses: Senses) -> NDArray[np.float32]:
    """(ahead, left): the directions of the mobs, each weighted by how loud it is."""
    sound = np.zeros(2, np.float32)
    for mob in senses.mobs:
        way = ahead_and_left(senses.stats, mob.x, mob.z)
        distance = max(math.hypot(*way), 1e-6)
        sound += np.multiply(way, max(1 - distance / HEARING, 0) / distance)
    return sound
