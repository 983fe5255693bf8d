"""What a program may know about its episode: all that MineRL shows, but for the frame."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

from orebound.arena.senses import Senses
from orebound.backend import Ending
from orebound.game.things import BY_NAME
from orebound.game.vocabulary import HELD_TYPES, INVENTORY_INDEX, INVENTORY_ITEMS
from orebound.task import Task

if TYPE_CHECKING:
    from orebound.arena.match import Match

T = TypeVar("T")


@dataclass(frozen=True)
class Episode:
    """The result of a finished episode."""

    seed: int
    reward: float
    ticks: int
    ending: Ending
    won: bool
    milestones: dict[str, bool]
    measures: dict[str, float] = field(default_factory=dict)  # an arena's: kills, breaths...


class EpisodeMemory:
    """What programs remember, by class: `memory[Kind]` is the episode's one `Kind()`."""

    def __init__(self) -> None:
        self._kept: dict[type, Any] = {}

    def __getitem__(self, kind: type[T]) -> T:
        if kind not in self._kept:
            self._kept[kind] = kind()
        return self._kept[kind]


class Player:
    """One episode in one world. The runner brings it up to date before it resumes the program."""

    match: "Match"  # in an arena: its actions and observations

    def __init__(self, task: Task, world: int, seed: int) -> None:
        self.task = task
        self.world = world
        self.seed = seed
        self.inventory = self.peaks = np.zeros(len(INVENTORY_ITEMS), np.int64)
        self.held_index = 0
        self.senses: Senses | None = None  # in the Dreamer setting: life, and every item
        self.ticks = 0
        self.reward = 0.0  # the return so far
        self.won = False
        # An episode's own randomness makes it replay alike, whichever worlds run beside it.
        self.rng = np.random.default_rng(seed)
        self.option = ""  # the name of the running option
        self.interrupted = False
        self.memory = EpisodeMemory()
        self.states: dict[object, np.ndarray] = {}  # of recurrent policies, by policy

    def interrupt(self) -> None:
        """Stop the running option after its current macro, and ask the meta-controller again."""
        self.interrupted = True

    @property
    def held(self) -> str:
        return HELD_TYPES[self.held_index]

    @property
    def measures(self) -> dict[str, float]:
        return dict(self.match.tally) if self.task.arena else {}

    def count(self, item: str) -> int:
        return self.inventory.item(INVENTORY_INDEX[item])

    def peak(self, item: str) -> int:
        return self.peaks.item(INVENTORY_INDEX[item])

    def reached(self, item: str) -> bool:
        """Whether one of the task's rewarded items has been held."""
        if not self.task.obtain:  # no inventory is shown, and one item pays
            return self.reward > 0
        if self.won and self.task.goal and self.task.goal[0] == item:
            return True  # the inventory has no slot for a diamond, and may trail the ending
        if self.senses and self.senses.inventory[BY_NAME[item]]:
            return True
        if item == "log" and self.peak("planks"):
            return True  # one that is crafted as it is picked up never shows
        return item in INVENTORY_INDEX and self.peak(item) > 0

    def result(self, ending: Ending) -> Episode:
        milestones = {item: self.reached(item) for item in self.task.rewards}
        return Episode(
            self.seed, self.reward, self.ticks, ending, self.won, milestones, self.measures
        )
