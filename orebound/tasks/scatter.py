"""Draws one episode's scene from its task."""

import numpy as np
from numpy.typing import NDArray

from orebound.errors import OreboundError
from orebound.game import things
from orebound.game.vocabulary import BLOCKS, ITEMS, MOBS
from orebound.tasks import sections
from orebound.tasks.commands import EXTENT
from orebound.tasks.scene import Scene
from orebound.tasks.task import Task

Cells = NDArray[np.int64]  # rows of (x, y, z)
_ORIGIN = np.array([EXTENT, 0, EXTENT])


class Site:
    """Remembers which cells are solid, so that nobody is put inside a block."""

    def __init__(self, task: Task, rng: np.random.Generator) -> None:
        self._task, self._rng = task, rng
        spans = (*task.blocks.values(), *task.items.values(), *task.mobs.values())
        top = max((each.high[1] for each in (*spans, task.player.within) if each), default=0)
        self._solid = np.zeros((2 * EXTENT + 1, top + 2, 2 * EXTENT + 1), bool)

    def lay_out(self) -> Scene:
        task, player = self._task, self._task.player
        boxes = [row for each in _in_order(task.blocks) for row in self._fill(each).tolist()]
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

    def _fill(self, blocks: sections.Blocks) -> NDArray[np.int64]:
        block = BLOCKS[blocks.block]
        if blocks.is_random:
            lows = self._draw(blocks)
            highs = np.minimum(lows + blocks.size - 1, blocks.high)
        else:
            lows, highs = np.array([blocks.low]), np.array([blocks.high])
        for (x0, y0, z0), (x1, y1, z1) in zip(
            (lows + _ORIGIN).tolist(), (highs + _ORIGIN + 1).tolist()
        ):
            self._solid[x0:x1, y0:y1, z0:z1] = things.IS_SOLID[block]
        return np.column_stack([np.full(len(lows), block), lows, highs])

    def _draw(self, scatter: sections.Scatter) -> Cells:
        count = scatter.count
        if count is None:  # as many as independent draws for each cell would give
            count = self._rng.binomial(scatter.places, scatter.expected / scatter.places)
        chosen = self._rng.choice(scatter.places, count, replace=False)
        wide, tall, deep = scatter.sides
        shape = wide, 1 if scatter.on_top else tall, deep
        cells = np.column_stack(np.unravel_index(chosen, shape))
        if scatter.on_top:
            columns = self._within(scatter)[cells[:, 0], :, cells[:, 2]]
            cells[:, 1] = (columns * np.arange(1, tall + 1)).max(axis=1)
            cells = cells[cells[:, 1] < tall]
        return cells + scatter.low

    def _open(self, cells: Cells) -> Cells:
        return cells[~self._solid[tuple((cells + _ORIGIN).T)]]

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


def _in_order(blocks: dict[str, sections.Blocks]) -> list[sections.Blocks]:
    places: dict[str, float] = {name: place for place, name in enumerate(blocks)}
    for name, each in blocks.items():
        if each.before:
            places[name] = places[each.before.lower()] - 0.5
    return [blocks[name] for name in sorted(places, key=places.__getitem__)]
