"""An arena: a whole task file, checked."""

from collections import Counter
from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np
from gymnasium import spaces
from pydantic import Field, StrictInt, model_validator

from orebound.arena import tables
from orebound.arena.layout import BLOCKS, ITEMS
from orebound.arena.match import Match
from orebound.arena.moves import LATTICE
from orebound.arena.referee import Referee, Venue
from orebound.arena.senses import Grid, Senses
from orebound.game import things
from orebound.task import Task

VERSION = 1
MAX_BOXES, MAX_ITEMS, MAX_MOBS = 1500, 300, 64
_NO_LIMIT = 2**31 - 1  # of ticks: the rules count steps
_AROUND_THE_BODY = Grid((-1, -1, -1), (1, 2, 1))


class Arena(tables.Table):
    """A game with rules of its own subclasses this and `Match`, and has a line in files.GAMES."""

    version: StrictInt = VERSION
    name: str = Field(pattern=r"^[\w .+-]{1,60}$")
    game: str = "arena"
    world: tables.World = Field(default_factory=tables.World)
    player: tables.Player = Field(default_factory=tables.Player)
    blocks: dict[str, tables.Blocks] = Field(default={})
    items: dict[str, tables.Items] = Field(default={})
    mobs: dict[str, tables.Mobs] = Field(default={})
    effects: dict[tables.Item, tables.Boon] = Field(default={})
    actions: tables.Actions = Field(default_factory=tables.Actions)
    observations: tables.Observations = Field(default_factory=tables.Observations)
    sight: tables.Sight | None = None
    rewards: tables.Rewards = Field(default_factory=tables.Rewards)
    endings: tables.Endings = Field(default_factory=tables.Endings)

    @model_validator(mode="after")
    def _within_limits(self) -> "Arena":
        boxes = sum(each.expected if each.is_random else 1 for each in self.blocks.values())
        for key, count, limit in (
            ("blocks", boxes, MAX_BOXES),
            ("items", sum(each.expected for each in self.items.values()), MAX_ITEMS),
            ("mobs", sum(each.count for each in self.mobs.values()), MAX_MOBS),
        ):
            if count > limit:
                raise ValueError(f"{key}: about {count:.0f} would be placed; the limit is {limit}")
        for name, each in self.blocks.items():
            if each.before is not None and each.before.lower() not in self.blocks:
                raise ValueError(f"blocks.{name}.before: no table of blocks has that name")
        groups = Counter(kind for each in self.mobs.values() for kind in set(each.kinds))
        for name, group in self.mobs.items():
            if group.respawn and any(groups[kind] > 1 for kind in group.kinds):
                raise ValueError(
                    f"mobs.{name}.kinds: a kind that respawns may be in one table only"
                )
        return self

    @model_validator(mode="after")
    def _playable(self) -> "Arena":
        if type(self) is not Arena:  # it brings its own
            return self
        if bool(self.actions.choices) == bool(self.actions.continuous):
            raise ValueError("actions: give either choices or continuous")
        if not any(dict(self.observations).values()):
            raise ValueError("observations: the agent must observe something")
        if not self.blocks:
            raise ValueError("blocks: the player has nothing to stand on")
        return self

    def match(self, seed: int) -> Match:
        return Match(self, seed)

    def referee(
        self, task: Task, count: int, name: str, open_venue: Callable[[], Venue]
    ) -> Referee:
        """The backend for `count` worlds of the game with this name."""
        return Referee(open_venue())

    def task(self) -> Task:
        return Task(
            self.name,
            _NO_LIMIT,
            obtain=False,
            kit=self.player.kit,
            terrain="empty",
            start_time=self.world.time,
            time_runs=False,
            mobs=False,
            frame_size=self.observations.frame or Task.frame_size,
            grid=self.grid,
            arena=self,
        )

    def as_dict(self) -> dict[str, Any]:
        """What a task file with no `base` would hold."""
        return self.model_dump(mode="json", by_alias=True, exclude_none=True)

    @property
    def winnable(self) -> bool:
        return bool(self.endings.kills or self.endings.collect or self.endings.touch)

    @property
    def action_count(self) -> int:
        """Learners choose by number. For continuous actions, that is a point of a lattice."""
        return len(LATTICE if self.actions.continuous else self.actions.choices)

    @property
    def turns(self) -> tuple[str, ...]:
        """The actions' names, in a game that a person plays by turns and not with keys."""
        return ()

    def action_space(self) -> spaces.Space:
        if self.actions.continuous:
            return spaces.Box(-1, 1, (len(LATTICE[0]),), np.float32)
        return spaces.Discrete(self.action_count)

    def observation_space(self) -> spaces.Dict:
        """Of all but the frame."""
        return spaces.Dict(
            {
                name: spaces.Box(*_bounds(part.dtype), part.shape, part.dtype.type)
                for name, part in self.blank_match().observe().items()
            }
        )

    def blank_match(self) -> Match:
        """One that senses nothing, and shows what size observations have."""
        match = self.match(0)
        match.begin(Senses.blank(self.grid))
        return match

    @cached_property
    def grid(self) -> Grid:
        """All that the rules and the observations read."""
        seen, grids = self.observations, [Grid()]
        if self.touchable:
            grids.append(_AROUND_THE_BODY)
        if seen.grid:
            grids.append(Grid(seen.grid.start, seen.grid.to))
        if seen.maps:
            side = seen.maps.radius
            for low, high in (layer.heights for layer in seen.maps.layers.values()):
                grids.append(Grid((-side, low, -side), (side, high, side)))
        if self.sight:
            grids.append(Grid((-self.sight.range,) * 3, (self.sight.range,) * 3))
        corners = np.array(grids).reshape(-1, 3)
        return Grid(tuple(corners.min(0).tolist()), tuple(corners.max(0).tolist()))

    @cached_property
    def blocks_in_order(self) -> list[tables.Blocks]:
        places: dict[str, float] = {name: place for place, name in enumerate(self.blocks)}
        for name, each in self.blocks.items():
            if each.before:
                places[name] = places[each.before.lower()] - 0.5
        return [self.blocks[name] for name in sorted(places, key=places.__getitem__)]

    @cached_property
    def touchable(self) -> dict[int, str]:
        return {BLOCKS[name]: name for name in (*self.rewards.touch, *self.endings.touch)}

    @cached_property
    def collectable(self) -> dict[int, str]:
        """The items that the rules care about."""
        names = (*self.rewards.items, *self.effects, *self.endings.collect)
        return {ITEMS[name]: name for name in names}

    @cached_property
    def minable(self) -> dict[int, int]:
        """The blocks that drop such an item, and the item."""
        drops = {block: int(things.DROP[block]) for block in BLOCKS.values()}
        return {block: item for block, item in drops.items() if item in self.collectable}

    @cached_property
    def palette(self) -> list[int]:
        """The things that the file names."""
        blocks = {BLOCKS[each.block] for each in self.blocks.values()}
        return sorted(
            blocks | {ITEMS[each.item] for each in self.items.values()} | {*self.collectable}
        )


def _bounds(kind: np.dtype) -> tuple[float, float]:
    return (0, 255) if kind == np.uint8 else (-1e9, 1e9)
