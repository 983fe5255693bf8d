"""What a recipe is: an agent's networks and program, and the stages that train them."""

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, Protocol, Self

from torch import nn

from orebound.agents.algorithms.cluster import Cluster
from orebound.agents.algorithms.policies import Learner
from orebound.agents.migrations import upgraded_settings
from orebound.agents.settings import validated
from orebound.backend import Backend
from orebound.data_processing.run import Run
from orebound.tasks.task import Task
from orebound.wrappers.disturbances.settings import Mixture
from orebound.wrappers.options import Option
from orebound.wrappers.programs import Program

TICKS_PER_RECORDING = 500_000  # of the budget


class Training(Hashable, Protocol):
    """A run in progress, as its stages see it."""

    task: Task
    settings: Any
    networks: nn.ModuleDict
    cluster: Cluster
    steps: int  # the whole run's budget
    seed: int
    backend: str
    init: str | None  # the folder of the agent that it started from

    @property
    def samples(self) -> int:
        """How much of the budget is spent."""

    @property
    def path(self) -> Path:
        """The run's folder."""

    @property
    def options(self) -> Sequence[Option]:
        """The agent's. If it started from stored weights, they are those stored with them."""

    def demonstrations(
        self,
        demonstrator: str = "craftrl",
        ticks_per_recording: int = TICKS_PER_RECORDING,
        video: bool = False,
        own_task: bool = False,
    ) -> Iterator[Run]:
        """The user's runs or, if there are none, runs that this demonstrator plays now.

        With `video`, only runs whose whole video decodes. They are of the Obtain envs, or with
        `own_task`, of the task being trained on.
        """

    def worlds(
        self, count: int, task: Task | None = None, disturbances: Mixture | None = None
    ) -> closing[Backend]:
        """This rank's part of `count` worlds, and at least one. Close them before opening more."""

    def play(self, backend: Backend, program: Program, **learners: Learner) -> None:
        """Play all of the stage's ticks, and let the learners learn after each round."""

    def record(self, topic: str, metrics: Mapping[str, float], step: int) -> None:
        """Add to the run's curves. For the leading rank only."""


class Stage(NamedTuple):
    """`share` is its part of the sample budget, and of the time limit.

    A stage of share 0 plays nothing, and runs on the leading rank alone. Every rank has the
    leader's weights when a stage starts. An interrupted stage is run again from its last
    checkpoint, with the ticks that it has left.
    """

    name: str
    share: float
    run: Callable[[Training], None]


@dataclass(frozen=True)
class Recipe:
    """Each function's last argument is the run's settings."""

    settings: Any  # the defaults, as a frozen dataclass: each field becomes a flag
    networks: Callable[[Any], dict[str, nn.Module]]
    program: Callable[[nn.ModuleDict, Any], Program]  # how the finished agent plays
    stages: Callable[[Any], Sequence[Stage]]
    steps: int | None = None  # the default budget in ticks, where the competition's does not suit
    # What a task must share with the one trained on, by name, for the agent to play it.
    interface: Callable[[Task], dict[str, Any]] = lambda task: {}
    # Whether, with these settings and on this backend, teachers with ground truth train the agent.
    teachers: Callable[[Any, str], bool] = lambda settings, backend: False
    # With any, `networks` and `program` also take the keyword `options`, and default to these.
    options: Sequence[Option] = ()
    untaught_options: Sequence[Option] = ()  # if a run without teachers starts with others
    most_ranks: int = 16  # that a run starts by itself: more would leave each too small a batch
    plays_obfuscated: bool = False  # as well as plain tasks
    # Whether, with these settings, a run on the real game starts from the shipped agent.
    tunes_shipped: Callable[[Any], bool] = lambda settings: False
    play_settings: tuple[str, ...] = ()  # which a run takes over from the agent that it starts from
    # For settings that an earlier release's file lacks: the values that behave as it did.
    former_settings: Mapping[str, Any] = field(default_factory=dict)

    def stored_settings(self, stored: Any) -> Any:
        return validated(validated(self.settings, self.former_settings), upgraded_settings(stored))

    def with_options(self, options: Sequence[Option]) -> Self:
        functions: Any = {"networks": self.networks, "program": self.program}
        bound: Any = {name: partial(each, options=options) for name, each in functions.items()}
        return replace(self, options=options, **bound)
