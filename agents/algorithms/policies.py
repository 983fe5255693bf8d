"""A network as a policy that the runner can ask."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from orebound.agents.algorithms import maths
from orebound.agents.algorithms.maths import Floats
from orebound.wrappers.drawing import draw
from orebound.wrappers.programs import Policy, Questions


class NetworkPolicy(Policy):
    """Samples with each player's own randomness, and keeps no state: threads may share it."""

    def __init__(self, network: nn.Module) -> None:
        self.network = network
        self.sees = bool(network.sees)
        self.device = next(network.parameters()).device

    def __call__(self, questions: Questions) -> Sequence[int]:
        log_probabilities, _ = self.assess(questions)
        return self.choose(questions, log_probabilities).tolist()

    @torch.inference_mode()
    def assess(self, questions: Questions) -> tuple[Floats, Floats]:
        """The log-probability of each action, and the value, for each player."""
        logits, values = self.network(
            self.tensor(questions.frames), self.tensor(questions.features)
        )
        log_probabilities = maths.log_probabilities(logits, self.tensor(questions.masks))
        return log_probabilities.cpu().numpy(), values.cpu().numpy()

    def choose(self, questions: Questions, log_probabilities: Floats) -> NDArray[np.int64]:
        return draw(np.exp(log_probabilities), questions)

    def tensor(self, array: NDArray[Any] | None) -> Tensor | None:
        return None if array is None else torch.from_numpy(array).to(self.device)


class Learner(NetworkPolicy):
    """A policy that learns from what it is asked. Its optimiser is kept in checkpoints."""

    optimizer: torch.optim.Optimizer

    def learn(self, progress: float) -> dict[str, float]:
        """Update if there is enough to learn from, and return figures to log.

        Every rank calls this after each round of play. `progress` is the part of the stage that has
        been played, and is 1 on the last call.
        """
        raise NotImplementedError
