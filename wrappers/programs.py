"""Agents and options are generators.

A program yields a macro, and is resumed once that has been played, or an `Ask`, and is resumed with
a policy's answer. It is dropped wherever it stands when the episode ends.
"""

from collections.abc import Callable, Generator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from orebound.backend import Ending
from orebound.macro import Macro
from orebound.wrappers.player import Player

type Frames = NDArray[np.uint8]
type Features = NDArray[np.float32]
type Mask = NDArray[np.bool_]  # True for each action that may be chosen


class ObservationBatch(NamedTuple):
    """All that one policy is asked at once, with a row for each player."""

    players: list[Player]
    frames: Frames | None
    features: Features | None
    masks: Mask | None


class Policy:
    """Answers asks in batches. It may be a network, a learner, a teacher or a recorder."""

    sees = False  # frames are drawn only for a policy that wants them

    def __call__(self, observations: ObservationBatch) -> Sequence[Any]:
        raise NotImplementedError

    def episode_ended(self, player: Player, ending: Ending, look: Callable[[], Frames]) -> None:
        """Told of every ending after its first ask. `look()` draws the last frame."""


class Ask(NamedTuple):
    """A policy's asks must agree on whether they have features, and on whether they have a mask."""

    policy: Policy
    features: Features | None = None
    mask: Mask | None = None


type Steps = Generator[Macro | Ask, Any, Any]
type Program = Callable[[Player], Steps]


def relayed(steps: Steps, relay: Callable[[Macro | Ask], Steps]) -> Steps:
    """The same program, but `relay(request)` is played for each request, and returns its answer."""
    answer = None
    while True:
        try:
            request = steps.send(answer)
        except StopIteration:
            return
        answer = yield from relay(request)


def choose_macros(policy: Policy, macros: Sequence[Macro], decisions: int) -> Steps:
    """Let a policy that needs no features pick a macro, so many times."""
    ask = Ask(policy)
    for _ in range(decisions):
        yield macros[(yield ask)]
