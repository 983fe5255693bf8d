"""What a recipe is: an agent's networks and program, and the stages that train them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

from torch import nn

from orebound.task import Task
from orebound.wrappers.programs import Program

if TYPE_CHECKING:
    from orebound.agents.training.loop import Training


class Stage(NamedTuple):
    """`share` is its part of the sample budget, and of the time limit.

    A stage of share 0 plays nothing, and runs on the leading rank alone. Every rank has the
    leader's weights when a stage starts. An interrupted stage is run again from its last
    checkpoint, with the ticks that it has left.
    """

    name: str
    share: float
    run: Callable[["Training"], None]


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
