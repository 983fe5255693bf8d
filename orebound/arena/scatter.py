"""Draws one episode's layout from a task file."""

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from orebound.arena import tables
from orebound.arena.layout import BLOCKS, EXTENT, ITEMS, MOBS, Layout
from orebound.errors import OreboundError
from orebound.game import things

if TYPE_CHECKING:
    from orebound.arena.description import Arena

Cells = NDArray[np.int64]  # rows of (x, y, z)
_ORIGIN = np.array([EXTENT, 0, EXTENT])


class Site:
    """Remembers which cells are solid, so that nobody is put inside a block."""

    def __init__(self, arena: "Arena", rng: np.random.Generator) -> None:
        self._arena, self._rng = arena, rng
        spans = (*arena.blocks.values(), *arena.items.values(), *arena.mobs.values())
        top = max((each.high[1] for each in (*spans, arena.player.within) if each), default=0)
        self._solid = np.zeros((2 * EXTENT + 1, top + 2, 2 * EXTENT + 1), bool)

    def lay_out(self) -> Layout:
        arena, player = self._arena, self._arena.player
        boxes = np.concatenate([self._fill(each) for each in arena.blocks_in_order])
        items = [
            (ITEMS[each.item], x, y, z)
            for each in arena.items.values()
            for x, y, z in self._open(self._draw(each)).tolist()
        ]
        mobs = [
            (MOBS[kind], *spot)
            for name, group in arena.mobs.items()
            for kind, spot in (self.new_mob(name) for _ in range(group.count))
        ]
        position = self._spot(player.within, "player.within") if player.within else player.at
        return Layout(boxes, position, player.yaw, player.pitch, mobs, items, player.food)

    def new_mob(self, name: str) -> tuple[str, tuple[float, float, float]]:
        group = self._arena.mobs[name]
        return group.kinds[self._rng.integers(len(group.kinds))], self._spot(group, f"mobs.{name}")

    def _fill(self, blocks: tables.Blocks) -> NDArray[np.int64]:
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

    def _draw(self, scatter: tables.Scatter) -> Cells:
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

    def _spot(self, span: tables.Span, key: str) -> tuple[float, float, float]:
        """The middle of a cell with room to stand."""
        room = np.flatnonzero(~(self._within(span) | self._within(span, above=1)))
        if not len(room):
            raise OreboundError(f"{self._arena.name}: {key}: no cell there has room to stand in")
        cell = np.unravel_index(room[self._rng.integers(len(room))], span.sides)
        x, y, z = (int(part) + low for part, low in zip(cell, span.low))
        return x + 0.5, float(y), z + 0.5

    def _within(self, span: tables.Span, above: int = 0) -> NDArray[np.bool_]:
        (x, y, z), (wide, tall, deep) = span.low, span.sides
        x, y, z = x + EXTENT, y + above, z + EXTENT
        return self._solid[x : x + wide, y : y + tall, z : z + deep]
