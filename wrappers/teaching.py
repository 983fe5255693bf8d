"""A teacher is a policy that says how likely it is to take each action."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from orebound.wrappers.drawing import draw
from orebound.wrappers.programs import Policy, Questions


class Advice(NamedTuple):
    probabilities: NDArray[np.float32]  # [player, action]
    segmentation: NDArray[np.uint8] | None = None  # [player, cell]: the class of what each shows


class Teacher(Policy):
    def advise(self, questions: Questions) -> Advice:
        raise NotImplementedError

    def __call__(self, questions: Questions) -> Sequence[int]:
        return draw(self.advise(questions).probabilities, questions).tolist()
