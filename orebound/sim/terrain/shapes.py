"""A stock of ready-made trees, veins and lakes, which the generator stamps into the world."""

from collections.abc import Callable
from enum import IntEnum
from functools import cache
from random import Random
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from orebound.game import things
from orebound.sim.terrain import trees

TREE_REACH = 7  # no tree spreads further from its foot
TREE_HEIGHT = 32  # nor does any stand taller
VEIN_REACH = 7
LAKE_DEPTH = 4  # layers of liquid; as many of air lie above them

Kind = IntEnum(
    "Kind",
    "OAK BIRCH SWAMP_OAK BIG_OAK SPRUCE PINE ACACIA DARK_OAK JUNGLE_TREE GIANT_JUNGLE_TREE BUSH"
    " GIANT_SPRUCE LAKE VEIN_33 VEIN_17 VEIN_9 VEIN_8 VEIN_7",
    start=0,
)

# A cell's rule says which blocks it may replace.
IN_ROCK, IN_AIR, IN_FOLIAGE, ANYWHERE = range(4)
_ALL = np.arange(len(things.THINGS))
REPLACES = np.array(
    [
        np.isin(_ALL, (things.STONE, things.GRANITE, things.DIORITE, things.ANDESITE)),
        np.isin(_ALL, (things.AIR, things.VINE)),
        ~things.IS_SOLID | things.IS_LEAVES,
        _ALL != things.BEDROCK,
    ]
)
FILLING = 0xFFFF  # stands for the vein's ore or the lake's liquid
CELL = np.dtype(
    [("x", np.int8), ("y", np.int8), ("z", np.int8), ("block", np.uint16), ("rule", np.uint8)]
)


class Shapes(NamedTuple):
    cells: np.ndarray  # of dtype CELL
    first_cell: NDArray[np.int64]  # of each shape, and one more
    first_shape: NDArray[np.int64]  # of each kind, and one more


@cache
def stock() -> Shapes:
    random = np.random.RandomState(0)  # unlike a Generator's, its stream is promised to stay
    # Each kind is made by the function, or has the size, that its name gives.
    kinds = [
        *(_trees(getattr(trees, kind.name.lower())) for kind in Kind if kind < Kind.LAKE),
        [_lake(random) for _ in range(64)],
        *(_veins(random, int(kind.name.split("_")[1])) for kind in Kind if kind > Kind.LAKE),
    ]
    shapes = [shape for kind in kinds for shape in kind]
    return Shapes(
        np.concatenate(shapes),
        np.cumsum([0, *map(len, shapes)]),
        np.cumsum([0, *map(len, kinds)]),
    )


def _trees(grow: Callable[[Random], trees.Tree]) -> list[np.ndarray]:
    random = Random(0)
    rules = np.where(things.IS_LOG, IN_FOLIAGE, IN_AIR).tolist()
    return [
        np.array([(*place, block, rules[block]) for place, block in grow(random).items()], CELL)
        for _ in range(48)
    ]


def _lake(random: np.random.RandomState) -> np.ndarray:
    """A few ellipsoids in a box as wide as a chunk. Stone plugs any hole beside the liquid."""
    box = np.array([16, 2 * LAKE_DEPTH, 16])
    count = random.randint(4, 8)
    radii = random.uniform((1.5, 1, 1.5), (4.5, 3, 4.5), (count, 3))
    margin = radii + np.array([1, 2, 1])
    centres = margin + random.rand(count, 3) * (box - 2 * margin)
    grid = np.moveaxis(np.indices(box.tolist()), 0, -1)[..., None, :]
    hollow = ((((grid - centres) / radii) ** 2).sum(-1) < 1).any(-1)
    beside = np.any([np.roll(hollow, way, axis) for way in (-1, 1) for axis in range(3)], axis=0)
    low = np.arange(box[1])[:, None] < LAKE_DEPTH
    return np.concatenate(
        [
            _cells(hollow & low, 0, FILLING, ANYWHERE),
            _cells(hollow & ~low, 0, things.AIR, ANYWHERE),
            _cells(beside & ~hollow & low, 0, things.STONE, IN_AIR),
        ]
    )


def _veins(random: np.random.RandomState, size: int) -> list[np.ndarray]:
    """Each is `size` balls along a line a quarter as long, the widest in the middle."""
    count = 50_000 // size**2  # ores need many, for the mean size to come out right
    along = np.arange(size) / size
    heading = random.uniform(0, np.pi, (count, 1))
    start, end = random.randint(-2, 1, (2, count, 1))
    aside = size / 8 * (1 - 2 * along)
    centres = (np.sin(heading) * aside, start + (end - start) * along, np.cos(heading) * aside)
    radii = (1 + (1 + np.sin(np.pi * along)) * random.uniform(0, size / 16, (count, size))) / 2
    reach = max(size // 5 + 1, 4)
    middles = np.arange(-reach, reach) + 0.5
    x, y, z = (((middles - centre[..., None]) ** 2).astype(np.float32) for centre in centres)
    room = (radii**2).astype(np.float32)[..., None, None] - x[..., :, None] - y[..., None, :]
    inside = (z[..., None, None, :] < room[..., None]).any(axis=1)
    return [_cells(vein, -reach, FILLING, IN_ROCK) for vein in inside]


def _cells(mask: NDArray[np.bool_], corner: int, block: int, rule: int) -> np.ndarray:
    cells = np.empty(np.count_nonzero(mask), CELL)
    cells["x"], cells["y"], cells["z"] = np.argwhere(mask).T + corner
    cells["block"], cells["rule"] = block, rule
    return cells
