"""Sets a candidate against the agent that it may replace, in training's own episodes."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from orebound.agents.algorithms.cluster import Cluster
from orebound.agents.algorithms.policies import Learner, NetworkPolicy
from orebound.backend import Ending
from orebound.wrappers.player import Player
from orebound.wrappers.programs import Frames, ObservationBatch

_INCUMBENT_EVERY = 3  # episodes
_FEWEST = 20  # episodes of each, below which a standard error means little


def is_incumbents(player: Player) -> bool:
    return player.seed % _INCUMBENT_EVERY == 0


class Trial(Learner):
    """Stands in for a policy that both of them share, and notes how each episode ends."""

    def __init__(self, shared: NetworkPolicy, cluster: Cluster) -> None:
        super().__init__(shared.network)
        self.shared, self.cluster = shared, cluster
        self.returns: list[tuple[bool, float]] = []  # of all ranks: the incumbent's or not
        self._new: list[tuple[bool, float]] = []

    def __call__(self, observations: ObservationBatch) -> Sequence[int]:
        return self.shared(observations)

    def episode_ended(self, player: Player, ending: Ending, look: Callable[[], Frames]) -> None:
        if ending != Ending.FAULTED:
            self._new.append((is_incumbents(player), player.reward))

    def learn(self, progress: float) -> dict[str, float]:
        new, self._new = self.cluster.gather(self._new), []
        self.returns += new
        return {"lead_in_errors": self.lead()} if new else {}

    def lead(self) -> float:
        """The candidate's, in standard errors. Its first third of episodes is out of date."""
        old, new = ([value for own, value in self.returns if own == side] for side in (True, False))
        new = new[len(new) // 3 :]
        if min(len(old), len(new)) < _FEWEST:
            return 0.0
        variance = sum(np.var(each, ddof=1) / len(each) for each in (old, new))
        return float((np.mean(new) - np.mean(old)) / (variance**0.5 + 1e-9))

    def state_dict(self) -> dict[str, Any]:
        return {"returns": self.returns}

    def load_state_dict(self, state: Mapping[str, Any]) -> None:
        self.returns = list(state["returns"])
