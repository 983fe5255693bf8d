"""Draws one episode's scene from its task."""

import numpy as np
from numpy.typing import NDArray

from orebound.compiled import kernel
from orebound.errors import OreboundError
from orebound.game import things
from orebound.game.vocabulary import BLOCKS, ITEMS, MOBS
from orebound.tasks import sections
from orebound.tasks.commands import EXTENT
from orebound.tasks.raw import Cell
from orebound.tasks.scene import Scene
from orebound.tasks.task import Task

Cells = NDArray[np.int64]  # rows of (x, y, z)
_NO_BOXES = np.zeros((0, 7), np.int64)


class Site:
    """Remembers which cells are solid, so that nobody is put inside a block."""

    def __init__(self, task: Task, rng: np.random.Generator) -> None:
        self._task, self._rng = task, rng
        spans = (*task.blocks.values(), *task.items.values(), *task.mobs.values())
        top = max((each.high[1] for each in (*spans, task.player.within) if each), default=0)
        self._solid = np.zeros((2 * EXTENT + 1, top + 2, 2 * EXTENT + 1), bool)

    def lay_out(self) -> Scene:
        task, player = self._task, self._task.player
        boxes = np.concatenate([_NO_BOXES, *map(self._fill, _in_order(task.blocks))])
        items = [
            (ITEMS[each.item], x, y, z)
            for each in task.items.values()
            for x, y, z in self._open(self._draw(each)).tolist()
        ]
        mobs = [
            (MOBS[kind], *spot)
            for name, group in task.mobs.items()
            for kind, spot in (self.new_mob(name) for _ in range(group.count))
        ]
        position = self._spot(player.within, "player.within") if player.within else player.at
        # Only a void with something drawn in it has no ground for the game to find.
        found = position == sections.ORIGIN and not (task.world.is_void and task.blocks)
        pose = None if found else position, player.yaw, player.pitch
        return Scene(boxes, *pose, summoned=mobs, items=items, food=player.food)

    def new_mob(self, name: str) -> tuple[str, tuple[float, float, float]]:
        group = self._task.mobs[name]
        return group.kinds[self._rng.integers(len(group.kinds))], self._spot(group, f"mobs.{name}")

    def _draw(self, scatter: sections.Scatter) -> Cells:
        count = scatter.count
        if count is None:  # as many as independent draws for each cell would give
            count = self._rng.binomial(scatter.places, scatter.expected / scatter.places)
        chosen = self._rng.choice(scatter.places, count, replace=False)
        cells = np.empty((count, 3), int)
        found = _locate(self._solid, chosen, scatter.low, scatter.high, scatter.on_top, cells)
        return cells[:found]

    def _fill(self, blocks: sections.Blocks) -> NDArray[np.int64]:
        lows = self._draw(blocks) if blocks.is_random else np.array([blocks.low])
        boxes = np.empty((len(lows), 7), np.int64)
        size = blocks.size if blocks.is_random else blocks.sides
        _fill(self._solid, BLOCKS[blocks.block], lows, size, blocks.high, boxes)
        return boxes

    def _open(self, cells: Cells) -> Cells:
        return cells[~self._solid[cells[:, 0] + EXTENT, cells[:, 1], cells[:, 2] + EXTENT]]

    def _spot(self, span: sections.Span, key: str) -> tuple[float, float, float]:
        """The middle of a cell with room to stand."""
        room = np.flatnonzero(~(self._within(span) | self._within(span, above=1)))
        if not len(room):
            raise OreboundError(f"{self._task.name}: {key}: no cell there has room to stand in")
        cell = np.unravel_index(room[self._rng.integers(len(room))], span.sides)
        x, y, z = (int(part) + low for part, low in zip(cell, span.low))
        return x + 0.5, float(y), z + 0.5

    def _within(self, span: sections.Span, above: int = 0) -> NDArray[np.bool_]:
        (x, y, z), (wide, tall, deep) = span.low, span.sides
        x, y, z = x + EXTENT, y + above, z + EXTENT
        return self._solid[x : x + wide, y : y + tall, z : z + deep]


@kernel
def _locate(
    solid: np.ndarray, chosen: Cells, low: Cell, high: Cell, on_top: bool, cells: Cells
) -> int:
    """Writes the cell of each chosen place that has room, and returns how many there are."""
    tall, deep, count = 1 if on_top else high[1] - low[1] + 1, high[2] - low[2] + 1, 0
    for place in chosen:
        x, z = low[0] + place // (tall * deep), low[2] + place % deep
        y = low[1] + place // deep % tall
        for under in range(low[1], high[1] + 1 if on_top else 0):
            y = under + 1 if solid[x + EXTENT, under, z + EXTENT] else y
        cells[count, 0], cells[count, 1], cells[count, 2] = x, y, z
        count += y <= high[1]
    return count


@kernel
def _fill(solid: np.ndarray, block: int, lows: Cells, size: Cell, high: Cell, boxes: Cells) -> None:
    """Writes a box of this size for each low corner, cut off at `high`."""
    for n in range(len(lows)):
        box = boxes[n]
        box[0] = block
        for axis in range(3):
            box[1 + axis] = lows[n, axis]
            box[4 + axis] = min(lows[n, axis] + size[axis] - 1, high[axis])
        for x in range(box[1] + EXTENT, box[4] + EXTENT + 1):
            for y in range(box[2], box[5] + 1):
                for z in range(box[3] + EXTENT, box[6] + EXTENT + 1):
                    solid[x, y, z] = things.IS_SOLID[block]


def _in_order(blocks: dict[str, sections.Blocks]) -> list[sections.Blocks]:
    places: dict[str, float] = {name: place for place, name in enumerate(blocks)}
    for name, each in blocks.items():
        if each.before:
            places[name] = places[each.before.lower()] - 0.5
    return [blocks[name] for name in sorted(places, key=places.__getitem__)]
