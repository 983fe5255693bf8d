"""Golem Globe's task file."""

from collections.abc import Callable
from functools import cached_property
from typing import Annotated, Any

import numpy as np
from gymnasium import spaces
from pydantic import BeforeValidator, Field, StrictBool, model_validator

from orebound.arena import tables
from orebound.arena.description import Arena
from orebound.arena.referee import Referee, Venue
from orebound.errors import OreboundError
from orebound.golem.generator import DIFFICULTIES, MAX_HAZARDS, Difficulty, random_map
from orebound.golem.maps import Map, parse_map, read_map
from orebound.golem.match import GolemMatch
from orebound.golem.referee import LazyReferee
from orebound.golem.rules import ACTIONS, MARKS, REWARDS, Rewards
from orebound.task import Task

Hazards = Annotated[int, tables.whole(0, MAX_HAZARDS)]
# All that Golem Globe reads of an arena's keys, besides its own table.
_USED = {"version": True, "name": True, "game": True, "golem": True}
_USED_IN_PART = {"world": {"time"}, "observations": {"frame"}, "endings": {"steps"}}


def _map_text(source: Any) -> str:
    """A file is read at once, so that a run or an agent carries its map with it."""
    try:
        return str(parse_map(source) if "\n" in str(source) else read_map(str(source)))
    except OreboundError as error:
        raise ValueError(str(error)) from None


class Golem(tables.Table):
    map: Annotated[str, BeforeValidator(_map_text)] | None = None
    difficulty: Annotated[str, tables.one_of(DIFFICULTIES, "difficulty")] = "normal"
    pits: Hazards | None = None
    monsters: Hazards | None = None
    clustered: StrictBool | None = None
    rewards: Annotated[str, tables.one_of(REWARDS, "preset")] = "writeup"
    free_swings: StrictBool = False

    @property
    def hazards(self) -> Difficulty:
        named = DIFFICULTIES[self.difficulty]
        given = {key: getattr(self, key) for key in named._fields}
        return named._replace(**{key: each for key, each in given.items() if each is not None})

    @property
    def payments(self) -> Rewards:
        return REWARDS[self.rewards]


class GolemArena(Arena):
    golem: Golem = Field(default_factory=Golem)

    @model_validator(mode="after")
    def _nothing_ignored(self) -> "GolemArena":
        unused: Any = _USED | _USED_IN_PART
        for table, keys in self.model_dump(exclude=unused, exclude_defaults=True).items():
            if keys:
                raise ValueError(f"{table}.{min(keys)}: Golem Globe does not use this key")
        return self

    def match(self, seed: int) -> GolemMatch:
        return GolemMatch(self, seed)

    def referee(
        self, task: Task, count: int, name: str, open_venue: Callable[[], Venue]
    ) -> Referee:
        return LazyReferee(task, count, open_venue) if name == "sim" else Referee(open_venue())

    def map_for(self, seed: int) -> Map:
        return self.fixed_map or random_map(seed, self.golem.hazards)

    def on_map(self, chart: Map) -> "GolemArena":
        """The same rules on this map alone."""
        content = self.as_dict()
        return self.model_validate(content | {"golem": content["golem"] | {"map": str(chart)}})

    @cached_property
    def fixed_map(self) -> Map | None:
        return parse_map(self.golem.map) if self.golem.map else None

    @property
    def winnable(self) -> bool:
        return True

    @property
    def action_count(self) -> int:
        return len(ACTIONS)

    @property
    def turns(self) -> tuple[str, ...]:
        ways = ("left", "forward", "right", "back")
        return (*ways, *(f"swing {way}" for way in ways))

    def observation_space(self) -> spaces.Dict:
        shape = self.map_for(0).grid.shape
        return spaces.Dict(
            percepts=spaces.MultiBinary(3),
            swing_due=spaces.MultiBinary(1),
            position=spaces.MultiDiscrete(list(shape)),
            steps=spaces.Box(0, self.endings.steps, (1,), np.int64),
            remembered=spaces.MultiBinary((*shape, len(MARKS))),
        )
