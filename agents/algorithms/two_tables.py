"""The original's learner for Golem Globe: a "current" and a "previous" table, blended."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np
import torch
from torch import nn

from orebound.agents.algorithms.tables import Memory, Sample, Table, as_tensor, as_text
from orebound.agents.settings import Fraction
from orebound.backend import Ending
from orebound.golem.maps import Map
from orebound.golem.match import match_of
from orebound.golem.remembered import RememberedMap
from orebound.golem.rules import FATAL, allowed_actions
from orebound.wrappers.golem.window import state_key, with_bonuses
from orebound.wrappers.player import Player
from orebound.wrappers.programs import Ask, Frames, Policy, Questions, Steps

# How often exploring picks among the best actions, the positive too, all but the worst, or all.
CHANCES, FLOORS = (0.65, 0.23, 0.03, 0.09), (np.inf, 1e-9, -500, -np.inf)
_BOUNDS = np.cumsum(CHANCES[:-1])
_NEGLIGIBLE = 1e-3  # of a return, whose samples keep three decimals


@dataclass(frozen=True)
class TableSettings:
    si_factor: Fraction = 0.2
    """The weight of "previous" where both tables know an action."""
    gamma: Fraction = 0.2
    bonuses: bool = True
    """Lean toward unknown tiles, as the original's code does."""
    heed_warnings: bool = False
    """Learn from the penalty for a breeze or a stench too. The score includes it either way."""
    always_explore: bool = False
    """Otherwise the attempt after a win makes no random choice."""
    keep_map: bool = False
    """Remember the whole map from one attempt to the next, and not just the fatal tiles."""


class LastMap(nn.Module):
    """What is remembered of the map that was last attempted. It outlives an attempt."""

    def __init__(self) -> None:
        super().__init__()
        self.text = ""  # the map's file, which only tells it from other maps
        self.marks: list[int] = []

    def recall(self, chart: Map, whole: bool) -> RememberedMap:
        remembered = RememberedMap(chart.grid)
        if self.text == str(chart):
            remembered.marks[:] = self.marks if whole else [each & FATAL for each in self.marks]
        return remembered

    def get_extra_state(self) -> torch.Tensor:
        return as_tensor(json.dumps([self.text, self.marks]))

    def set_extra_state(self, state: torch.Tensor) -> None:
        self.text, self.marks = json.loads(as_text(state))


@dataclass
class _Try:
    """One attempt's "current" table, and its steps."""

    remembered: RememberedMap
    current: Table = field(default_factory=Table)
    choices: list[tuple[str, int]] = field(default_factory=list)  # state and action
    rewards: list[float] = field(default_factory=list)
    returns: list[float] = field(default_factory=list)
    score: float = 0.0


class TwoTables(Policy):
    """Plays greedily, and forgets each attempt at its end."""

    exploring = False

    def __init__(self, previous: Memory, last_map: LastMap, settings: TableSettings) -> None:
        self.previous, self.last_map, self.settings = previous, last_map, settings

    def program(self, player: Player) -> Steps:
        match = match_of(player.match)
        player.memory = _Try(self.last_map.recall(match.map, self.settings.keep_map))
        while True:
            yield from match.step((yield Ask(self)))

    def __call__(self, questions: Questions) -> Sequence[int]:
        return [self._choose(player) for player in questions.players]

    def value(self, current: Table, state: str, action: int) -> float:
        now, before = current.value(state, action), self.previous.table.value(state, action)
        if now is None or before is None:
            return now or before or 0.0
        return (1 - self.settings.si_factor) * now + self.settings.si_factor * before

    def _choose(self, player: Player) -> int:
        attempt = self._catch_up(player)
        remembered = attempt.remembered
        state, actions = (
            state_key(remembered),
            allowed_actions(remembered.grid, remembered.percepts),
        )
        values = {action: self.value(attempt.current, state, action) for action in actions}
        if self.settings.bonuses:
            values = with_bonuses(values, remembered)
        floor = max(values.values())
        if self.exploring:
            floor = min(floor, FLOORS[_BOUNDS.searchsorted(player.rng.random())])
        good = [action for action, value in values.items() if value >= floor]
        attempt.choices.append((state, good[int(player.rng.random() * len(good))]))
        return attempt.choices[-1][1]

    def _catch_up(self, player: Player) -> _Try:
        """Notes the latest percepts, and enters the latest step in "current" at once."""
        match, attempt = match_of(player.match), player.memory
        attempt.remembered.note(match.remembered.percepts)
        if attempt.choices:
            score = player.reward
            if not self.settings.heed_warnings:
                score -= match.tally.get("warnings", 0) * match.attempt.rewards.warning
            self._enter(attempt, score - attempt.score)
            attempt.score = score
        return attempt

    def _enter(self, attempt: _Try, reward: float) -> None:
        state, action = attempt.choices[-1]
        attempt.current.add(state, Sample(action, reward, 0))
        attempt.rewards.append(reward)
        attempt.returns.append(0)
        for step in reversed(range(len(attempt.choices))):
            attempt.returns[step] += reward
            attempt.current.raise_return(*attempt.choices[step], reward)
            if abs(reward := reward * self.settings.gamma) < _NEGLIGIBLE:
                break


class TableLearner(TwoTables):
    """Explores, and merges "current" into "previous" after each attempt. It plays in one world."""

    exploring = True

    def __init__(self, previous: Memory, last_map: LastMap, settings: TableSettings) -> None:
        super().__init__(previous, last_map, settings)
        self.wins: list[bool] = []  # for each attempt at this map

    @property
    def mastered(self) -> bool:
        """Whether 90% of the last ten attempts were wins."""
        return len(self.wins) >= 10 and sum(self.wins[-10:]) >= 9

    def episode_ended(self, player: Player, ending: Ending, look: Callable[[], Frames]) -> None:
        if ending == Ending.FAULTED:
            return
        attempt = self._catch_up(player)
        steps = zip(attempt.choices, attempt.rewards, attempt.returns, strict=True)
        self.previous.merge(
            (state, Sample(action, reward, round(gain, 3)))
            for (state, action), reward, gain in steps
        )
        self.last_map.text = str(match_of(player.match).map)
        self.last_map.marks = list(attempt.remembered.marks)
        self.wins.append(player.won)
        self.exploring = self.settings.always_explore or not player.won
