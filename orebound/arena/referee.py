"""An arena as a backend: either game, with the rules applied on top."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from orebound.arena.commands import Command
from orebound.arena.layout import Layout
from orebound.arena.match import Match
from orebound.arena.senses import Senses
from orebound.backend import NO_CAP, Backend, Indices, Outcome
from orebound.errors import OreboundError
from orebound.macro import Macro


class Venue(Backend, Protocol):
    """What a backend adds for a task that has a `grid`."""

    def build(self, worlds: Indices, seeds: Indices, layouts: Sequence[Layout]) -> Outcome:
        """In place of `reset`."""

    def command(self, world: int, commands: Sequence[Command]) -> None:
        """They are carried out before the world's next tick."""

    def sense(self, worlds: Indices) -> list[Senses]: ...


class Referee:
    def __init__(self, venue: Venue) -> None:
        assert venue.task.arena
        self.venue, self.arena = venue, venue.task.arena
        self.name, self.task, self.num_worlds = venue.name, venue.task, venue.num_worlds
        self.matches: dict[int, Match] = {}  # by world

    def reset(self, worlds: Indices, seeds: Indices) -> Outcome:
        matches = [self.arena.match(int(seed) % 2**63) for seed in seeds]
        outcome = self.venue.build(worlds, seeds, [match.layout for match in matches])
        self.matches.update(zip(map(int, worlds), matches))
        self._pass_orders(worlds, matches)
        for match, senses in zip(matches, self.venue.sense(worlds)):
            match.begin(senses)
        return outcome

    def run(
        self, worlds: Indices, macros: Sequence[Macro], max_ticks: int | Indices = NO_CAP
    ) -> Outcome:
        matches = self._matches_in(worlds)
        self._pass_orders(worlds, matches)
        outcome = self.venue.run(worlds, macros, max_ticks)
        for match, senses, ticks, ending in zip(
            matches, self.venue.sense(worlds), outcome.ticks.tolist(), outcome.ending.tolist()
        ):
            match.witness(senses, ticks, ending)
        return outcome._replace(**self._verdicts(matches))

    def frames(self, worlds: Indices) -> NDArray[np.uint8]:
        return self.venue.frames(worlds)

    def close(self) -> None:
        self.venue.close()

    def _matches_in(self, worlds: Indices) -> list[Match]:
        try:
            return [self.matches[world] for world in worlds]
        except KeyError as world:
            raise OreboundError(f"world {world} has not been reset") from None

    def _verdicts(self, matches: list[Match]) -> dict[str, np.ndarray]:
        """The rules' part of an outcome. It pays out what is owed."""
        rewards = np.array([match.owed for match in matches])
        for match in matches:
            match.owed = 0.0
        return {
            "reward": rewards,
            "ending": np.array([match.ending for match in matches], np.int64),
            "won": np.array([match.won for match in matches], bool),
        }

    def _pass_orders(self, worlds: Indices, matches: list[Match]) -> None:
        for world, match in zip(worlds, matches):
            if match.orders:
                self.venue.command(int(world), match.orders)
                match.orders = []
