"""The tables of a task file. docs/tasks.md says what each key means."""

import difflib
import math
from collections.abc import Collection
from typing import Annotated, Any

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    StrictBool,
    StrictInt,
    model_validator,
)

from orebound.arena import commands, layout
from orebound.arena.senses import Stats
from orebound.game.vocabulary import KEYS

MAX_SIGHT = 16


def nearest(name: str, names: Collection[str]) -> str:
    return difflib.get_close_matches(name[:60], names, 1, cutoff=0)[0]


def one_of(names: Collection[str], what: str) -> AfterValidator:
    def check(name: str) -> str:
        plain = name.strip().lower().removeprefix("minecraft:")
        if plain not in names:
            raise ValueError(
                f"unknown {what} {name!r:.60}; the nearest is {nearest(plain, names)!r}"
            )
        return plain

    return AfterValidator(check)


def whole(low: int, high: int) -> Any:
    return Field(strict=True, ge=low, le=high)


def number(low: float, high: float) -> Any:
    return Field(strict=True, ge=low, le=high, allow_inf_nan=False)


Block = Annotated[str, one_of(layout.BLOCKS, "block")]
Item = Annotated[str, one_of(layout.ITEMS, "item")]
Reward = Annotated[float, number(-1e9, 1e9)]
Share = Annotated[float, number(0, 1)]
Ticks = Annotated[int, whole(1, 1200)]
Count = Annotated[int, whole(1, 2304)]
Level = Annotated[int, whole(-layout.EXTENT, layout.EXTENT)]
Cell = tuple[Level, Annotated[int, whole(0, layout.TOP)], Level]
Across = Annotated[float, number(-layout.EXTENT, layout.EXTENT + 1)]
Point = tuple[Across, Annotated[float, number(0, layout.TOP)], Across]
Near = Annotated[int, whole(-MAX_SIGHT, MAX_SIGHT)]
Side = Annotated[int, whole(1, 2 * layout.EXTENT + 1)]


class Table(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)


class Span(Table):
    """Inclusive corners, in any order."""

    start: Cell = Field(alias="from")
    to: Cell

    @property
    def low(self) -> tuple[int, ...]:
        return tuple(map(min, self.start, self.to))

    @property
    def high(self) -> tuple[int, ...]:
        return tuple(map(max, self.start, self.to))

    @property
    def sides(self) -> list[int]:
        return [high - low + 1 for low, high in zip(self.low, self.high)]


class Scatter(Span):
    """Cells drawn anew in each episode."""

    chance: Share | None = None
    count: Annotated[int, whole(0, 10_000)] | None = None
    on_top: StrictBool = False

    @model_validator(mode="after")
    def _one_way(self) -> "Scatter":
        if self.chance is not None and self.count is not None:
            raise ValueError("give chance or count, not both")
        if (self.count or 0) > self.places:
            raise ValueError(f"count is more than the {self.places} places between from and to")
        return self

    @property
    def places(self) -> int:
        x, y, z = self.sides
        return x * z * (1 if self.on_top else y)

    @property
    def is_random(self) -> bool:
        return self.chance is not None or self.count is not None

    @property
    def expected(self) -> float:
        """How many cells are drawn, on average."""
        if self.count is not None:
            return self.count
        return self.places * (1 if self.chance is None else self.chance)


class Blocks(Scatter):
    block: Block
    size: tuple[Side, Side, Side] = (1, 1, 1)
    before: str | None = None  # the table to draw ahead of: one of the base's, usually

    @model_validator(mode="after")
    def _only_at_random(self) -> "Blocks":
        if not self.is_random and (self.on_top or math.prod(self.size) > 1):
            raise ValueError("on_top and size need a chance or a count")
        return self


class Items(Scatter):
    item: Item


class Mobs(Span):
    kinds: tuple[Annotated[str, one_of(layout.MOBS, "mob")], ...] = Field(min_length=1)
    count: Annotated[int, whole(0, 64)] = 1
    respawn: StrictBool = False


class World(Table):
    time: Annotated[int, whole(0, 23999)] = 6000
    difficulty: Annotated[str, one_of(commands.DIFFICULTIES, "difficulty")] = "hard"
    regeneration: StrictBool = True


class Player(Table):
    at: Point = (0.5, 1, 0.5)
    within: Span | None = None
    yaw: Annotated[float, number(-360, 360)] = 0
    pitch: Annotated[float, number(-90, 90)] = 0
    kit: dict[Item, Annotated[int, whole(1, 64)]] = Field(default={}, max_length=36)
    armour: tuple[Annotated[str, one_of(commands.ARMOUR, "armour")], ...] = ()
    food: Annotated[int, whole(0, layout.FULL_FOOD)] = layout.FULL_FOOD


class Choice(Table):
    keys: tuple[Annotated[str, one_of(KEYS, "key")], ...] = ()
    turn: Annotated[float, number(-3600, 3600)] = 0
    tilt: Annotated[float, number(-3600, 3600)] = 0
    face: Annotated[float, number(-360, 360)] | None = None
    swim: StrictBool | None = None
    run: Annotated[str, one_of(("advance", "mine"), "run")] | None = None
    ticks: Ticks | None = None


class Continuous(Table):
    swim_ticks: Ticks = 20
    attack_ticks: Ticks = 40


class Actions(Table):
    ticks: Ticks = 5
    delay: Annotated[int, whole(0, 1200)] = 0
    auto_swing: StrictBool = False
    air_threshold: Share = 1
    choices: dict[str, Choice] = Field(default={}, max_length=256)
    continuous: Continuous | None = None


class GridView(Span):
    start: tuple[Near, Near, Near] = Field(alias="from")
    to: tuple[Near, Near, Near]


class Layer(Table):
    blocks: tuple[Block, ...] = ()
    items: tuple[Item, ...] = ()
    heights: tuple[Near, Near] = (-1, 0)
    value: Reward = 1


class Maps(Table):
    radius: Annotated[int, whole(0, MAX_SIGHT)] = 2
    layers: dict[str, Layer] = Field(min_length=1, max_length=32)


class Nearest(Table):
    range: Annotated[int, whole(1, 2 * layout.EXTENT)] = 16
    most: Annotated[int, whole(1, 64)] = 4


class Sight(Table):
    range: Annotated[int, whole(1, MAX_SIGHT)] = 10


class Observations(Table):
    frame: tuple[Annotated[int, whole(1, 4096)], Annotated[int, whole(1, 4096)]] | None = None
    stats: tuple[Annotated[str, one_of(Stats._fields, "stat")], ...] = ()
    grid: GridView | None = None
    maps: Maps | None = None
    ray: StrictBool = False
    entities: Nearest | None = None
    sound: StrictBool = False


class Rewards(Table):
    step: Reward = 0
    kill: Reward = 0
    hit: Reward = 0
    health_lost: Reward = 0
    death: Reward = 0
    breath: Reward = 0
    empty_handed: Reward = 0
    win: Reward = 0
    items: dict[Item, Reward] = Field(default={})
    touch: dict[Block, Reward] = Field(default={})


class Boon(Table):
    """What picking an item up does."""

    air_seconds: Annotated[int, whole(0, 3600)] = 0
    food: Annotated[int, whole(0, layout.FULL_FOOD)] = 0


class Endings(Table):
    steps: Annotated[StrictInt, whole(1, 1_000_000)] = 1000
    kills: Count | None = None
    collect: dict[Item, Count] = Field(default={})
    touch: tuple[Block, ...] = ()
