"""An attempt as an arena's episode. A step is one tick of the 3D world, which decides nothing."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from orebound.arena.layout import Layout
from orebound.arena.match import Match
from orebound.arena.senses import FULL_AIR, Senses, Stats
from orebound.backend import Ending
from orebound.golem import scenery
from orebound.golem.remembered import RememberedMap
from orebound.golem.rules import ACTIONS, BREEZE, GLITTER, STENCH, Attempt, allowed_actions
from orebound.macro import Macro, macro

if TYPE_CHECKING:
    from orebound.golem.arena import GolemArena

ONE_TICK = macro()
_PERCEPTS = (STENCH, BREEZE, GLITTER)
_UNHARMED = {"life": 20, "food": 20, "air": FULL_AIR}
_MEASURED = {
    "kill": "kills",
    "miss_known": "misses",
    "miss_unknown": "misses",
    "warning": "warnings",
}


class GolemMatch(Match):
    """An agent may read `remembered`, which holds the latest percepts too, and not `attempt`."""

    def __init__(self, arena: "GolemArena", seed: int) -> None:
        self.map, golem = arena.map_for(seed), arena.golem
        self.hazards = len(self.map.pits), len(self.map.monsters)
        self.attempt = Attempt(self.map, golem.payments, golem.free_swings, arena.endings.steps)
        self.remembered = RememberedMap(self.map.grid)
        self.remembered.note(self.attempt.percepts)
        super().__init__(arena, seed)
        self.orders += scenery.monsters(self.map)
        self.pose = scenery.pose(self.map, self.attempt.percepts)

    def lay_out(self) -> Layout:
        return scenery.lay_out(self.map)

    def step(self, action: int) -> Iterator[Macro]:
        if not self.ending:
            self._play(action)
            yield ONE_TICK

    def mask(self) -> NDArray[np.bool_]:
        mask = np.zeros(len(ACTIONS), bool)
        mask[allowed_actions(self.map.grid, self.attempt.percepts)] = True
        return mask

    def observe(self) -> dict[str, np.ndarray]:
        percepts = self.attempt.percepts
        return {
            "percepts": np.array([percepts.marks & each > 0 for each in _PERCEPTS], np.int8),
            "swing_due": np.array([percepts.swing_due], np.int8),
            "position": np.array(self.map.grid.place(percepts.tile), np.int64),
            "steps": np.array([self.steps], np.int64),
            "remembered": self.remembered.planes().view(np.int8),
        }

    def features(self) -> NDArray[np.float32]:
        return np.concatenate([each.ravel() for each in self.observe().values()], dtype=np.float32)

    @property
    def senses(self) -> Senses:  # type: ignore[override]
        """They follow from the rules, as the 3D world may not have been built."""
        return Senses.blank(self.arena.grid)._replace(stats=Stats(*self.pose, **_UNHARMED))

    def begin(self, senses: Senses) -> None:
        pass

    def witness(self, senses: Senses, ticks: int, ending: int) -> None:
        if ending and not self.ending:  # nothing in the 3D world should end an episode
            self.ending = Ending.FAULTED

    def _play(self, action: int) -> None:
        attempt = self.attempt
        self.pay(attempt.step(action))
        self.remembered.note(attempt.percepts)
        self.tally["steps"] = self.steps = attempt.steps
        for event in _MEASURED.keys() & attempt.events:
            self.tally[_MEASURED[event]] += 1
        self.pose = scenery.pose(self.map, attempt.percepts, action)
        self.orders += [self.pose, *scenery.kills(self.map, attempt.percepts)]
        if attempt.result:
            self.tally[attempt.result] = 1
            self.end(won=attempt.result == "gold")


def match_of(match: Match) -> GolemMatch:
    assert isinstance(match, GolemMatch)
    return match
