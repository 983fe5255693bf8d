"""The mine policy learns from what its own swings brought in, and from its deaths."""

from collections.abc import Callable, Sequence

import numpy as np
import torch
from torch import Tensor

from orebound.agents.algorithms.buffer import Slots
from orebound.agents.algorithms.cluster import Cluster
from orebound.agents.algorithms.dagger import Replay, ReplaySettings
from orebound.agents.algorithms.policies import NetworkPolicy
from orebound.backend import Ending
from orebound.wrappers.diamond.pointing import CELLS
from orebound.wrappers.diamond.verdicts import CARRYING_ON, Verdict, after_decision, after_ending
from orebound.wrappers.player import Player
from orebound.wrappers.programs import Frames, Mask, ObservationBatch

_FIRST_SURPRISE = 0.3


class Hindsight(Replay):
    """Raises the chance of a verdict's actions together, and leaves their shares to the network.

    It weighs only the `allowed` actions. `demonstrated` verdicts are replayed too, or the
    diamond would be forgotten before it is met.
    """

    def __init__(
        self,
        student: NetworkPolicy,
        allowed: Mask,
        demonstrated: Sequence[Verdict],
        settings: ReplaySettings,
        cluster: Cluster,
    ) -> None:
        super().__init__(student, settings, cluster)
        self.allowed = allowed
        self._keep(demonstrated)

    def __call__(self, observations: ObservationBatch) -> Sequence[int]:
        players, frames, features, _ = observations
        assert frames is not None and features is not None
        actions = self.student.choose(observations, self.assess(observations)[0]).tolist()
        for decision in zip(players, frames, features, actions):
            self._keep(after_decision(*decision))
        return actions

    def episode_ended(self, player: Player, ending: Ending, look: Callable[[], Frames]) -> None:
        self._keep(after_ending(player, ending))

    def _keep(self, verdicts: Sequence[Verdict]) -> None:
        if verdicts := [each for each in verdicts if (each.accepted & self.allowed).any()]:
            columns = dict(zip(("frames", "features", "accepted"), map(np.array, zip(*verdicts))))
            self.store(columns | {"surprise": np.full(len(verdicts), _FIRST_SURPRISE)})

    def _loss(self, sequences: Slots, appeal: np.ndarray) -> Tensor:
        rows = self.buffer.rows(slots := sequences[0], "frames", "features", "accepted")
        # A find says nothing against the frame's other cells: ore comes in veins.
        finds = rows["accepted"][:, :CELLS].any(axis=1)
        masks = np.where(finds[:, None], rows["accepted"] | CARRYING_ON, True) & self.allowed
        batch = self.tensors(rows | {"masks": masks})
        log_probabilities, *_ = self.evaluate(batch)
        losses = -log_probabilities.masked_fill(~batch["accepted"], -torch.inf).logsumexp(1)
        return self._weighed(losses, (-losses.detach()).exp(), slots, appeal)
