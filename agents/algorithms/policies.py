"""A network as a policy that the runner can ask."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from orebound.agents.algorithms import maths
from orebound.agents.algorithms.maths import Floats
from orebound.wrappers.drawing import draw
from orebound.wrappers.programs import ObservationBatch, Policy

Batch = dict[str, Tensor]
INPUTS = ("frames", "features", "masks", "states")


class NetworkPolicy(Policy):
    """Its randomness, and a recurrent network's state, are each player's: threads may share it.

    A network is recurrent if it has a `state_size`, and is then called as `Recurrent` is.
    """

    def __init__(self, network: nn.Module) -> None:
        self.network = network
        self.sees = bool(network.sees)
        self.state_size: int = getattr(network, "state_size", 0)
        self.device = next(network.parameters()).device

    def __call__(self, observations: ObservationBatch) -> Sequence[int]:
        log_probabilities, _ = self.assess(observations)
        return self.choose(observations, log_probabilities).tolist()

    def inputs(self, observations: ObservationBatch) -> dict[str, np.ndarray | None]:
        """The INPUTS: all that the network's answer depends on."""
        states = None
        if self.state_size:
            blank = np.zeros(self.state_size, np.float32)
            states = np.array([player.states.get(self, blank) for player in observations.players])
        _, frames, features, masks = observations
        return {"frames": frames, "features": features, "masks": masks, "states": states}

    @torch.inference_mode()
    def assess(self, observations: ObservationBatch) -> tuple[Floats, Floats]:
        """The log-probability of each action, and the value. It moves the players' states on."""
        log_probabilities, values, *states = self.evaluate(self.tensors(self.inputs(observations)))
        if states:
            for player, state in zip(observations.players, states[0].cpu().numpy()):
                player.states[self] = state
        return log_probabilities.cpu().numpy(), values.cpu().numpy()

    def evaluate(self, batch: Batch) -> tuple[Tensor, ...]:
        """Log-probabilities, values and, of a recurrent network, the states after each row."""
        memory = (batch["states"], batch.get("present")) if self.state_size else ()
        logits, *others = self.network(batch.get("frames"), batch.get("features"), *memory)
        return maths.log_probabilities(logits, batch.get("masks")), *others

    def choose(
        self, observations: ObservationBatch, log_probabilities: Floats
    ) -> NDArray[np.int64]:
        return draw(np.exp(log_probabilities), observations)

    def tensors(self, columns: Mapping[str, np.ndarray | None]) -> Batch:
        return {
            name: torch.from_numpy(rows).to(self.device)
            for name, rows in columns.items()
            if rows is not None
        }


class Learner(NetworkPolicy):
    """A policy that learns from what it is asked."""

    optimizer: torch.optim.Optimizer

    def learn(self, progress: float) -> dict[str, float]:
        """Update if there is enough to learn from, and return metrics to log.

        Every rank calls this after each round of play. `progress` is the part of the stage that has
        been played, and is 1 on the last call.
        """
        raise NotImplementedError

    def state_dict(self) -> dict[str, Any]:
        """What a checkpoint keeps of it, besides the network's weights."""
        return {"optimizer": self.optimizer.state_dict()}

    def load_state_dict(self, state: Mapping[str, Any]) -> None:
        self.optimizer.load_state_dict(state["optimizer"])
