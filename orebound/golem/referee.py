"""The simulator's referee for Golem Globe, which builds no 3D world until someone looks."""

from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np

from orebound.arena.match import Match
from orebound.arena.referee import Referee, Venue
from orebound.backend import NO_CAP, Indices, Outcome
from orebound.errors import OreboundError
from orebound.game.vocabulary import INVENTORY_ITEMS
from orebound.macro import Macro
from orebound.task import Task


class LazyReferee(Referee):
    name = "sim"

    def __init__(self, task: Task, num_worlds: int, open_venue: Callable[[], Venue]) -> None:
        if num_worlds < 1:
            raise OreboundError(f"the number of worlds must be above 0, not {num_worlds}")
        assert task.arena
        self.task, self.arena, self.num_worlds = task, task.arena, num_worlds
        self.matches: dict[int, Match] = {}
        self._open_venue = open_venue
        self._unbuilt: dict[int, int] = {}  # the seed of each world that shows an older episode

    @property
    def venue(self) -> Venue:  # type: ignore[override]
        """Brought up to date each time that it is asked for."""
        if unbuilt := self._unbuilt:
            layouts = [self.matches[world].layout for world in unbuilt]
            self._venue.build(list(unbuilt), list(unbuilt.values()), layouts)
            self._unbuilt = {}
        for world, match in self.matches.items():
            self._venue.command(world, match.orders)
            match.orders = []
        return self._venue

    def reset(self, worlds: Indices, seeds: Indices) -> Outcome:
        for world, seed in zip(map(int, worlds), map(int, seeds), strict=True):
            self.matches[world], self._unbuilt[world] = self.arena.match(seed % 2**63), seed
        return self._outcome(worlds, np.zeros(len(worlds), np.int64))

    def run(
        self, worlds: Indices, macros: Sequence[Macro], max_ticks: int | Indices = NO_CAP
    ) -> Outcome:
        return self._outcome(worlds, np.minimum([len(each) for each in macros], max_ticks))

    def close(self) -> None:
        if "_venue" in vars(self):
            self._venue.close()

    @cached_property
    def _venue(self) -> Venue:
        return self._open_venue()

    def _outcome(self, worlds: Indices, ticks: np.ndarray) -> Outcome:
        matches = self._matches_in(worlds)
        nothing = np.zeros((len(matches), len(INVENTORY_ITEMS)), np.int64)
        verdicts = self._verdicts(matches)
        return Outcome(
            ticks=ticks, inventory=nothing, peaks=nothing, held=nothing[:, 0], **verdicts
        )
