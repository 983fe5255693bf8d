"""A teacher is a policy that says how likely it is to take each action."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from orebound.wrappers.drawing import draw
from orebound.wrappers.programs import ObservationBatch, Policy


class Advice(NamedTuple):
    probabilities: NDArray[np.float32]  # [player, action]
    segmentation: NDArray[np.uint8] | None = None  # [player, cell]: the class of what each shows


class Teacher(Policy):
    def advise(self, observations: ObservationBatch) -> Advice:
        raise NotImplementedError

    def __call__(self, observations: ObservationBatch) -> Sequence[int]:
        return draw(self.advise(observations).probabilities, observations).tolist()
