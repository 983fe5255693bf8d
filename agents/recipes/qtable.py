"""Golem Globe as its authors trained it: two tables, and one map at a time until it is mastered."""

import logging
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from torch import nn

from orebound.agents.algorithms.tables import SampleTable
from orebound.agents.algorithms.two_tables import LastMap, TableLearner, TableSettings, TwoTables
from orebound.agents.recipes.recipe import Recipe, Stage, Training
from orebound.agents.settings import Count
from orebound.agents.storage import write_atomically
from orebound.backend import Ending
from orebound.backends.golem import GolemBackend
from orebound.errors import OreboundError
from orebound.golem.generator import DIFFICULTIES, random_map
from orebound.golem.maps import Map
from orebound.wrappers.player import Player
from orebound.wrappers.programs import Frames, Program
from orebound.wrappers.seeds import FIRST_TRAINING_SEED, training_seeds

MEMORY = "memory.txt"
STEPS = 100_000
FIRST_MAP = random_map(FIRST_TRAINING_SEED, DIFFICULTIES["easy"])

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Settings(TableSettings):
    patience: Count = 200
    """Attempts after which a map is left unmastered."""
    memory: str | None = None
    """A memory file to start "previous" from."""


class Course(TableLearner):
    """Moves on to the next map once this one is mastered."""

    def __init__(self, training: Training, backend: GolemBackend) -> None:
        super().__init__(*_kept(training.networks), training.settings)
        self._training, self._backend, self._golem = training, backend, backend.golem
        self._maps = self._syllabus()
        self.results: list[bool] = []  # whether each map that was left had been mastered
        self._begin(next(self._maps))

    def episode_ended(self, player: Player, ending: Ending, look: Callable[[], Frames]) -> None:
        super().episode_ended(player, ending, look)
        if self._golem.fixed_map:
            return
        if self.mastered or len(self.wins) >= self._training.settings.patience:
            self.results.append(self.mastered)
            metrics = {"attempts": len(self.wins), "mastered": self.mastered}
            self._training.record("maps", metrics, self._training.samples)
            self._begin(next(self._maps))

    def _syllabus(self) -> Iterator[Map]:
        training = self._training
        resumed = self.last_map.map if training.samples else None
        yield self._golem.fixed_map or resumed or FIRST_MAP
        yield from map(self._golem.map_for, training_seeds(training.seed, training.samples))

    def _begin(self, chart: Map) -> None:
        self._backend.map_for = lambda seed: chart
        self.begin_map()


def networks(settings: Settings) -> dict[str, nn.Module]:
    return {"previous": SampleTable(), "last_map": LastMap()}


def _kept(networks: Any) -> tuple[SampleTable, LastMap]:
    return networks["previous"], networks["last_map"]


def program(networks: nn.ModuleDict, settings: Settings) -> Program:
    return TwoTables(*_kept(networks), settings).program


def learn(training: Training) -> None:
    if training.cluster.size > 1:
        raise OreboundError("the qtable recipe makes one attempt at a time: run it in one process")
    previous, _ = _kept(training.networks)
    if training.settings.memory and not training.samples:
        previous.merge_file(training.settings.memory)
    with training.worlds(1) as backend:
        assert isinstance(backend, GolemBackend)
        course = Course(training, backend)
        try:
            training.play(backend, course.program)
        finally:
            write_atomically(training.path / MEMORY, previous.text().encode())
    if course.results:
        log.info(f"Reached 90% success on {sum(course.results)} of {len(course.results)} maps")


RECIPE = Recipe(
    Settings(), networks, program, lambda _: [Stage("tables", 1, learn)], STEPS, most_ranks=1
)
