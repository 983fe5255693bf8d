"""The original's learner for Golem Globe: a "current" and a "previous" table, blended."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from orebound.agents.algorithms.tables import ArrayModule, Sample, SampleTable, ValueTable
from orebound.agents.networks.descriptions import registered
from orebound.agents.settings import Fraction
from orebound.backend import Ending
from orebound.golem.maps import ENCODING, LETTERS, Map, parse_map
from orebound.golem.remembered import RememberedMap
from orebound.golem.rules import FATAL
from orebound.wrappers.golem.targets import match_of
from orebound.wrappers.golem.window import state_key, with_bonuses
from orebound.wrappers.player import Player
from orebound.wrappers.programs import Ask, Frames, ObservationBatch, Policy, Steps

# How often exploring picks among the best actions, the positive too, all but the worst, or all.
CHANCES, FLOORS = (0.65, 0.23, 0.03, 0.09), (np.inf, 1e-9, -500, -np.inf)
_BOUNDS = np.cumsum(CHANCES[:-1])
_NEGLIGIBLE = 1e-3  # of a return, whose samples keep three decimals


@dataclass(frozen=True)
class TableSettings:
    si_factor: Fraction = 0.2
    """The weight of "previous" where both tables know an action."""
    gamma: Fraction = 0.2
    """The discount, for each decision."""
    bonuses: bool = True
    """Lean toward unknown tiles, as the original's code does."""
    heed_warnings: bool = False
    """Learn from the penalty for a breeze or a stench too. The score includes it either way."""
    always_explore: bool = False
    """Otherwise the attempt after a win makes no random choice."""
    keep_map: bool = False
    """Remember the whole map from one attempt to the next, and not just the fatal tiles."""
    keep_current: bool = False
    """Let "current" hold all attempts at this map, and "previous" only the earlier maps."""


@registered
class LastMap(ArrayModule):
    """What is remembered of the map that was last attempted. It outlives an attempt."""

    def __init__(self) -> None:
        super().__init__()
        self.map: Map | None = None  # serves only to tell it from other maps, and to resume on it
        self.marks: list[int] = []

    def keep(self, chart: Map, marks: Sequence[int]) -> None:
        self.map, self.marks = replace(chart, name=""), list(marks)

    def recall(self, chart: Map, whole: bool) -> RememberedMap:
        remembered = RememberedMap(chart.grid)
        if self.map == replace(chart, name=""):
            remembered.marks[:] = self.marks if whole else [each & FATAL for each in self.marks]
        return remembered

    def arrays(self) -> dict[str, np.ndarray]:
        """Each tile's place in LETTERS, and its marks, as [row, column]."""
        chart, shape = self.map, self.map.grid.shape if self.map else (0, 0)
        tiles = [LETTERS.index(chart.letter(tile)) for tile in chart.grid.tiles] if chart else []
        parts = {"tiles": tiles, "marks": self.marks}
        return {name: np.array(each, np.uint8).reshape(shape) for name, each in parts.items()}

    def restore(self, **arrays: np.ndarray) -> None:
        self.map, self.marks = None, []
        if arrays["tiles"].size:
            rows = ["".join(LETTERS[each] for each in row) for row in arrays["tiles"].tolist()]
            chart = parse_map("\n".join([f"GolemGlobe_map: encoding={ENCODING}", *rows]))
            self.keep(chart, arrays["marks"].reshape(len(chart.grid.tiles)).tolist())


@dataclass
class _Try:
    """One attempt's "current" table, and its steps."""

    remembered: RememberedMap = field(init=False)
    current: ValueTable = field(default_factory=ValueTable)
    choices: list[tuple[str, int]] = field(default_factory=list)  # state and action
    rewards: list[float] = field(default_factory=list)
    returns: list[float] = field(default_factory=list)
    score: float = 0.0


class TwoTables(Policy):
    """Plays greedily, and forgets each attempt at its end."""

    exploring = False

    def __init__(self, previous: SampleTable, last_map: LastMap, settings: TableSettings) -> None:
        self.previous, self.last_map, self.settings = previous, last_map, settings

    def program(self, player: Player) -> Steps:
        match = match_of(player)
        player.memory[_Try].remembered = self.last_map.recall(match.map, self.settings.keep_map)
        while True:
            yield from match.step((yield Ask(self)))

    def __call__(self, observations: ObservationBatch) -> Sequence[int]:
        return [self._choose(player) for player in observations.players]

    def value(self, current: ValueTable, state: str, action: int) -> float:
        now, before = current.value(state, action), self._earlier().value(state, action)
        if now is None or before is None:
            return now or before or 0.0
        return (1 - self.settings.si_factor) * now + self.settings.si_factor * before

    def _earlier(self) -> ValueTable:
        return self.previous.table

    def _choose(self, player: Player) -> int:
        attempt = self._catch_up(player)
        remembered = attempt.remembered
        state, actions = state_key(remembered), match_of(player).mask().nonzero()[0].tolist()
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
        match, attempt = match_of(player), player.memory[_Try]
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

    def __init__(self, previous: SampleTable, last_map: LastMap, settings: TableSettings) -> None:
        super().__init__(previous, last_map, settings)
        self.begin_map()

    def begin_map(self) -> None:
        self.wins: list[bool] = []  # for each attempt at this map
        self.exploring, self._current = True, ValueTable()
        # Samples are merged after each attempt in either mode, so that a saved agent has them all.
        self._at_start = self.previous.table.copy() if self.settings.keep_current else None

    def program(self, player: Player) -> Steps:
        if self.settings.keep_current:
            player.memory[_Try].current = self._current
        return super().program(player)

    def _earlier(self) -> ValueTable:
        return self._at_start or self.previous.table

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
        self.last_map.keep(match_of(player).map, attempt.remembered.marks)
        self.wins.append(player.won)
        self.exploring = self.settings.always_explore or not player.won
