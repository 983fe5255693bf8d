"""Attempts at Golem Globe as a backend's episodes."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from orebound.golem.maps import Map
from orebound.golem.remembered import RememberedMap
from orebound.golem.rules import (
    ACTIONS,
    BREEZE,
    GLITTER,
    MARKS,
    REWARDS,
    STENCH,
    Attempt,
    allowed_actions,
)
from orebound.macro import Macro, macro
from orebound.tasks.episodes.base import Episodes, EpisodeState
from orebound.tasks.golem import CHOICES, Golem
from orebound.tasks.spaces import checked_actions
from orebound.tasks.task import Task

TURNS = [macro(1, **dict.fromkeys(choice["keys"], 1)) for choice in CHOICES.values()]
_PERCEPTS = (STENCH, BREEZE, GLITTER)
_MEASURED = {
    "kill": "kills",
    "miss_known": "misses",
    "miss_unknown": "misses",
    "warning": "warnings",
}
_MEASURES = ("steps", "kills", "misses", "warnings", "gold", "fell", "mauled", "timeout")


class GolemMatch(EpisodeState):
    """An agent may read `remembered`, which holds the latest percepts too, and not `attempt`."""

    def __init__(self, task: Task, golem: Golem, chart: Map) -> None:
        self._task, self.map = task, chart
        self.hazards = len(chart.pits), len(chart.monsters)
        steps = min(task.endings.steps, task.max_ticks)
        self.attempt = Attempt(chart, REWARDS[golem.rewards], golem.free_swings, steps)
        self.remembered = RememberedMap(chart.grid)
        self.remembered.note(self.attempt.percepts)
        self._tally: dict[str, float] = {}
        self.last_action = 0

    def step(self, action: Any) -> Iterator[Macro]:
        if not (isinstance(action, int) and 0 <= action < len(ACTIONS)):
            action = int(checked_actions(self._task, [action])[0, 0])
        yield TURNS[action]

    def play(self, action: int) -> int:
        """Returns the reward."""
        attempt, tally, self.last_action = self.attempt, self._tally, action
        reward = attempt.step(action)
        self.remembered.note(attempt.percepts)
        tally["steps"] = float(attempt.steps)
        for name in (_MEASURED[event] for event in attempt.events if event in _MEASURED):
            tally[name] = tally.get(name, 0.0) + 1
        if attempt.result:
            tally[attempt.result] = 1.0
        return reward

    def mask(self) -> NDArray[np.bool_]:
        mask = np.zeros(len(ACTIONS), bool)
        mask[allowed_actions(self.map.grid, self.attempt.percepts)] = True
        return mask

    def observe(self) -> dict[str, Any]:
        return _first(observations([self]))

    @property
    def tally(self) -> dict[str, float]:
        return self._tally


class GolemMatches(Episodes):
    def __init__(self, shape: tuple[int, int], steps: int) -> None:
        super().__init__()
        self._shape, self._steps = shape, steps

    def spaces(self) -> dict[str, spaces.Space]:
        return {
            "percepts": spaces.MultiBinary(len(_PERCEPTS)),
            "swing_due": spaces.MultiBinary(1),
            "position": spaces.MultiDiscrete(list(self._shape)),
            "steps": spaces.Box(0, self._steps, (1,), np.int64),
            "remembered": spaces.MultiBinary((*self._shape, len(MARKS))),
        }

    def observe(self, worlds: Any) -> dict[str, Any]:
        return observations(self._of(worlds)) if np.ndim(worlds) else self[worlds].observe()

    def masks(self, worlds: Any) -> NDArray[np.bool_]:
        return np.reshape([each.mask() for each in self._of(worlds)], (*np.shape(worlds), -1))

    def measures(self, worlds: Any) -> dict[str, Any]:
        tallies = [each.tally for each in self._of(worlds)]
        rows = np.array([[tally.get(name, 0.0) for tally in tallies] for name in _MEASURES])
        return dict(zip(_MEASURES, rows.reshape(-1, *np.shape(worlds))))

    def _of(self, worlds: Any) -> list[GolemMatch]:
        return [self[world] for world in np.ravel(worlds).tolist()]


def observations(matches: list[GolemMatch]) -> dict[str, np.ndarray]:
    grid = matches[0].map.grid
    tiles, marks, due = np.array([each.attempt.percepts[:3] for each in matches], np.int64).T
    remembered = np.frombuffer(b"".join(each.remembered.marks for each in matches), np.uint8)
    planes = np.unpackbits(remembered, bitorder="little").view(np.int8)
    return {
        "percepts": (marks[:, None] & _PERCEPTS > 0).view(np.int8),
        "swing_due": due[:, None].astype(np.int8),
        "position": np.stack(np.divmod(tiles, grid.columns), axis=1),
        "steps": np.array([[each.attempt.steps] for each in matches], np.int64),
        "remembered": planes.reshape(-1, *grid.shape, len(MARKS)),
    }


def _first(batch: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
    return {name: rows[0] for name, rows in batch.items()}
