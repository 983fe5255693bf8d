"""A map and an attempt in the 3D world: x is the column and z the row."""

from orebound.arena.commands import Command, Remove, Summon, Teleport
from orebound.arena.layout import Layout, boxes
from orebound.golem.maps import Map
from orebound.golem.rules import FELL, KILLED, SWING, Percepts

FLOOR_Y, LAMP_Y = 17, 23
PITCH = 30
YAWS = (180, -90, 0, 90)  # for each of the DIRECTIONS
FORWARD = 1
_FALLING_Y = FLOOR_Y - 0.5


def lay_out(chart: Map) -> Layout:
    def block(name: str, tile: int, y: int = FLOOR_Y) -> tuple[str, int, int, int, int, int, int]:
        z, x = chart.grid.place(tile)
        return name, x, y, z, x, y, z

    rows = [
        ("lapis_block", 0, FLOOR_Y, 0, chart.columns - 1, FLOOR_Y, chart.rows - 1),
        block("emerald_block", chart.start),
        block("gold_block", chart.gold),
        *(block("air", tile) for tile in chart.pits),
        *(block("redstone_block", tile) for tile in chart.monsters),
        # A zombie under the open sky would burn.
        *(block("glowstone", tile, LAMP_Y) for tile in chart.monsters),
    ]
    return Layout(boxes(rows), _spot(chart, chart.start), YAWS[FORWARD], PITCH)


def monsters(chart: Map) -> list[Command]:
    return [Summon("zombie", *_spot(chart, tile), still=True) for tile in sorted(chart.monsters)]


def pose(chart: Map, percepts: Percepts, action: int = FORWARD) -> Teleport:
    """The player faces forward, but turns to swing."""
    x, y, z = _spot(chart, percepts.tile)
    yaw = YAWS[action % SWING if percepts.swing_marks else FORWARD]
    return Teleport(x, _FALLING_Y if percepts.marks & FELL else y, z, yaw, PITCH)


def kills(chart: Map, percepts: Percepts) -> list[Command]:
    return [Remove(*_spot(chart, percepts.swung_at))] if percepts.swing_marks & KILLED else []


def _spot(chart: Map, tile: int) -> tuple[float, float, float]:
    row, column = chart.grid.place(tile)
    return column + 0.5, FLOOR_Y + 1.0, row + 0.5
