"""Attempts at Golem Globe as a backend's episodes."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from orebound.golem.attempt import ATTEMPT, MEASURES, STEPS, VISITED, Attempt, write_masks
from orebound.golem.maps import Map
from orebound.golem.remembered import RememberedMap
from orebound.golem.rules import ACTIONS, BREEZE, FATAL, GLITTER, MARKS, REWARDS, STENCH
from orebound.macro import Macro, macro
from orebound.tasks.episodes.base import Episodes, EpisodeState
from orebound.tasks.golem import CHOICES, Golem
from orebound.tasks.spaces import checked_actions
from orebound.tasks.task import Task

_TURNS = [macro(1, **dict.fromkeys(choice["keys"], 1)) for choice in CHOICES.values()]
_PERCEPTS = np.array([STENCH, BREEZE, GLITTER])


class GolemMatches(Episodes):
    def __init__(self, task: Task, golem: Golem, count: int) -> None:
        super().__init__()
        self.task, self.golem, self.attempts = task, golem, np.zeros(count, ATTEMPT)
        self._shape = golem.map_for(0).grid.shape

    def spaces(self) -> dict[str, spaces.Space]:
        return {
            "percepts": spaces.MultiBinary(len(_PERCEPTS)),
            "swing_due": spaces.MultiBinary(1),
            "position": spaces.MultiDiscrete(list(self._shape)),
            "steps": spaces.Box(0, self.task.endings.steps, (1,), np.int64),
            "remembered": spaces.MultiBinary((*self._shape, len(MARKS))),
        }

    def observe(self, worlds: Any) -> dict[str, Any]:
        (rows, columns), attempts = self._shape, self.attempts
        percepts = attempts["percepts"][:, None].view(np.int64)[worlds]
        planes = np.unpackbits(
            attempts["remembered"][worlds, : rows * columns], -1, bitorder="little"
        )
        return {
            "percepts": (percepts[..., 1:2] & _PERCEPTS > 0).view(np.int8),
            "swing_due": percepts[..., 2:3].astype(np.int8),
            "position": np.concatenate(np.divmod(percepts[..., :1], columns), axis=-1),
            "steps": attempts["tally"][worlds, STEPS : STEPS + 1].astype(np.int64),
            "remembered": planes.view(np.int8).reshape(*planes.shape[:-1], rows, columns, -1),
        }

    def masks(self, worlds: Any) -> NDArray[np.bool_]:
        indices = np.arange(len(self.attempts))[worlds]
        masks = np.empty((indices.size, len(ACTIONS)), bool)
        write_masks(self.attempts, indices.reshape(-1), masks)
        return masks.reshape(*indices.shape, -1)

    def measures(self, worlds: Any) -> dict[str, Any]:
        return dict(zip(MEASURES, self.attempts["tally"][worlds].T))


class GolemMatch(EpisodeState):
    """An agent may read `remembered`, which holds the latest percepts too, and not `attempt`."""

    def __init__(self, matches: GolemMatches, world: int, chart: Map) -> None:
        self._matches, self._world, self.map = matches, world, chart
        self.hazards = len(chart.pits), len(chart.monsters)
        task, golem = matches.task, matches.golem
        steps, place = min(task.endings.steps, task.max_ticks), (matches.attempts, world)
        self.attempt = Attempt(chart, REWARDS[golem.rewards], golem.free_swings, steps, place)
        self._remembered, self._noted = RememberedMap(chart.grid), -1

    def step(self, action: Any) -> Iterator[Macro]:
        if not (isinstance(action, int) and 0 <= action < len(ACTIONS)):
            action = int(checked_actions(self._matches.task, [action])[0, 0])
        yield _TURNS[action]
        self._catch_up()

    def mask(self) -> NDArray[np.bool_]:
        return self._matches.masks(self._world)

    def observe(self) -> dict[str, Any]:
        return self._matches.observe(self._world)

    @property
    def tally(self) -> dict[str, float]:
        return {name: n for name, n in zip(MEASURES, self.attempt.slot["tally"][0].tolist()) if n}

    @property
    def remembered(self) -> RememberedMap:
        self._catch_up()
        return self._remembered

    def _catch_up(self) -> None:
        attempt, remembered = self.attempt, self._remembered
        if self._noted != (steps := attempt.slot["tally"].item(0, STEPS)):
            self._noted, remembered.percepts = steps, attempt.percepts
            remembered.marks[:] = attempt.slot["remembered"][0, : len(remembered.marks)].data
            remembered.visited = attempt.having(VISITED)
            if remembered.percepts.marks & FATAL:
                remembered.visited.discard(remembered.percepts.tile)
