"""Trains an autoencoder on the frames of random play."""

from collections.abc import Sequence

import numpy as np
import torch

from orebound.agents.algorithms.buffer import SequenceBuffer
from orebound.agents.algorithms.cluster import Cluster
from orebound.agents.algorithms.policies import Learner
from orebound.agents.networks.encoders import Autoencoder
from orebound.wrappers.programs import ObservationBatch

_CAPACITY, _MINIBATCH, _FRAMES_AN_UPDATE = 5000, 32, 2


class AutoencoderLearner(Learner):
    network: Autoencoder

    def __init__(self, network: Autoencoder, cluster: Cluster) -> None:
        super().__init__(network)
        self.cluster = cluster
        self.optimizer = torch.optim.Adam(network.parameters(), 1e-3, fused=True)
        self.buffer = SequenceBuffer(_CAPACITY)
        self._used = 0  # frames that have been answered with an update

    def __call__(self, observations: ObservationBatch) -> Sequence[int]:
        assert observations.masks is not None
        self.buffer.add(observations.players, frames=observations.frames)
        return self.choose(observations, np.where(observations.masks, 0.0, -np.inf)).tolist()

    def learn(self, progress: float) -> dict[str, float]:
        updates = min(self.cluster.gather([self.buffer.added - self._used])) // _FRAMES_AN_UPDATE
        self._used += updates * _FRAMES_AN_UPDATE
        losses = []
        for slots in torch.randint(len(self.buffer) or 1, (updates, _MINIBATCH)).numpy():
            loss = self.network.loss(**self.tensors(self.buffer.rows(slots, "frames")))
            self.cluster.step(loss / self.cluster.size, self.optimizer, max_norm=1.0)
            losses.append(loss.item())
        return {"loss": float(np.mean(losses))} if losses else {}
