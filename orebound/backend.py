"""What every backend offers. Code above this line cannot tell the simulator from the game."""

import os
from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from orebound.errors import OreboundError
from orebound.macro import Macro
from orebound.task import Task

Indices = Sequence[int] | NDArray[np.integer]
NO_CAP = 2**62


class Ending(IntEnum):
    RUNNING = 0
    TERMINATED = 1  # the goal, or death
    TRUNCATED = 2  # the task's time limit
    FAULTED = 3  # the game broke; the outcome is that of the last good tick


class Outcome(NamedTuple):
    """One row for each world that was asked for. The arrays are the caller's to keep."""

    reward: NDArray[np.float64]
    ticks: NDArray[np.int64]  # played in this call
    ending: NDArray[np.int64]
    won: NDArray[np.bool_]  # the task's goal ended the episode
    inventory: NDArray[np.int64]  # as MineRL shows it, in the order of INVENTORY_ITEMS
    peaks: NDArray[np.int64]  # the most of each item shown in any tick of the episode
    held: NDArray[np.int64]  # an index into HELD_TYPES


class Backend(Protocol):
    name: str
    task: Task
    num_worlds: int

    def reset(self, worlds: Indices, seeds: Indices) -> Outcome:
        """Start a new episode in each of these worlds."""

    def run(
        self, worlds: Indices, macros: Sequence[Macro], max_ticks: int | Indices = NO_CAP
    ) -> Outcome:
        """Play a macro in each world, until it or the episode ends or its cap is reached."""

    def frames(self, worlds: Indices) -> NDArray[np.uint8]:
        """What each player sees now, as RGB [world, row, column, channel]. Costs no tick."""

    def close(self) -> None: ...


def backend_name(asked: str | None = None) -> str:
    name = asked or os.environ.get("OREBOUND_BACKEND") or "sim"
    if name not in ("sim", "minerl"):
        source = "backend" if asked else "OREBOUND_BACKEND"
        raise OreboundError(f"{source} must be 'sim' or 'minerl', not {name!r}")
    return name
