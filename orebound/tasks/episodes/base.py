"""What the episodes of every task offer, whatever their rules."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import Any

import numpy as np
from gymnasium import Space
from numpy.typing import NDArray

from orebound.errors import OreboundError
from orebound.macro import Macro


class EpisodeState(ABC):
    """What a program may know and do in its episode, where the task has actions of its own."""

    @abstractmethod
    def step(self, action: Any) -> Iterator[Macro]:
        """The macros of one action. Each must be played before the next is asked for."""

    @abstractmethod
    def mask(self) -> NDArray[np.bool_]:
        """Which actions are allowed."""

    @abstractmethod
    def observe(self) -> dict[str, Any]:
        """What the task shows, but for the frame and what an `Outcome` has."""

    @property
    @abstractmethod
    def tally(self) -> dict[str, float]:
        """How often each thing has happened, if at all."""


class Episodes(dict[int, Any], ABC):
    """The `EpisodeState` of each world. The methods take one world, or an array for a batch."""

    def __missing__(self, world: int) -> Any:
        raise OreboundError(f"world {world} has not been reset")

    @abstractmethod
    def spaces(self) -> dict[str, Space]: ...

    @abstractmethod
    def observe(self, worlds: Any) -> dict[str, Any]: ...

    @abstractmethod
    def masks(self, worlds: Any) -> NDArray[np.bool_]: ...

    @abstractmethod
    def measures(self, worlds: Any) -> dict[str, Any]:
        """The tallies, with 0 for what has not happened."""
