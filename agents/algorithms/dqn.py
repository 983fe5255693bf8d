"""Deep Q-learning: a replay buffer, a target network and epsilon-greedy play."""

import copy
import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from orebound.agents.algorithms.buffer import NO_SLOT, Columns, SequenceBuffer, Slots
from orebound.agents.algorithms.cluster import Cluster
from orebound.agents.algorithms.maths import Floats
from orebound.agents.algorithms.policies import INPUTS, Batch, BestPolicy, Learner
from orebound.agents.networks.layers import QNetwork, Standardiser, half_precision
from orebound.agents.settings import Count, Fraction, Positive
from orebound.backend import Ending
from orebound.wrappers.player import Player
from orebound.wrappers.programs import Features, Frames, Mask, ObservationBatch

_EXPLORE = -1
_MOST_FITTED = 2000  # decisions, to which a Standardiser is fitted


@dataclass(frozen=True)
class DQNSettings:
    learning_rate: Positive = 5e-4
    """The optimiser's step size."""
    anneal: bool = False
    """Lower the learning rate linearly to 0 over the stage."""
    gamma: Fraction = 0.85
    """The discount, for each decision."""
    n_step: Count = 1
    """A target sums the rewards of this many decisions, and then the target network's value."""
    reward_scale: Positive = 1.0
    """Multiplies the rewards that it learns from."""
    minibatch: Count = 64
    """Decisions in each update."""
    update_every: Count = 1
    """Decisions played for each update."""
    memory: Count = 10_000
    """Decisions in the replay buffer."""
    warm_up: Count = 64
    """Decisions before the first update."""
    target_every: Count = 300
    """Updates between copies into the target network."""
    epsilon_decay: Fraction = 0.998
    """Epsilon starts at 1, and is multiplied by this after each episode."""
    decay_each_step: bool = False
    """Decay epsilon after each decision, not each episode."""
    exploration: Fraction = 0.0
    """If above 0, epsilon also stays under a line that falls to 0 over this part of the stage."""
    epsilon_floor: Fraction = 0.05
    """The finished agent explores this much too."""
    half_precision: bool = False
    """Learn in bfloat16 on a processor that has it, which speeds up wide dense layers."""


class GreedyPolicy(BestPolicy):
    def __init__(self, network: nn.Module, epsilon: float) -> None:
        super().__init__(network)
        self.epsilon = epsilon

    def __call__(self, observations: ObservationBatch) -> Sequence[int]:
        assert observations.masks is not None
        rows = zip(observations.players, observations.masks, super().__call__(observations))
        return [
            int(player.rng.choice(mask.nonzero()[0])) if action == _EXPLORE else action
            for player, mask, action in rows
        ]

    def evaluate(self, batch: Batch) -> tuple[Tensor, ...]:
        """The scores are the actions' values."""
        values = self.network(batch.get("frames"), batch["features"])
        return values.masked_fill(~batch["masks"], -math.inf), values

    def pick(
        self, observations: ObservationBatch, scores: Floats, drawn: Floats, tilts: Floats
    ) -> NDArray[np.int64]:
        best = super().pick(observations, scores, drawn, tilts)
        return np.where(drawn < self.epsilon, _EXPLORE, best)


class DQN(GreedyPolicy, Learner):
    """Maximises the task's return. `final` gives the features and mask where time ran out."""

    network: QNetwork

    def __init__(
        self,
        network: QNetwork,
        settings: DQNSettings,
        cluster: Cluster,
        final: Callable[[Player], tuple[Features, Mask]],
    ) -> None:
        super().__init__(network, 1.0)
        self.settings, self.cluster, self._final = settings, cluster, final
        self._target = copy.deepcopy(network).requires_grad_(False)
        trained = network.head if network.frozen else network
        self.optimizer = torch.optim.Adam(trained.parameters(), settings.learning_rate, fused=True)
        self.buffer = SequenceBuffer(math.ceil(settings.memory / cluster.size))
        self._random = np.random.default_rng(torch.initial_seed())
        self._decisions = self._episodes = self._updates = self._unanswered = 0

    def __call__(self, observations: ObservationBatch) -> Sequence[int]:
        observations = self._stored_form(observations)
        actions = super().__call__(observations)
        self.buffer.add(
            observations.players, **self.inputs(observations), actions=np.array(actions)
        )
        self._decisions += len(actions)
        return actions

    def episode_ended(self, player: Player, ending: Ending, look: Callable[[], Frames]) -> None:
        self._episodes += 1
        if ending == Ending.TRUNCATED:
            features, mask = self._final(player)
            last = ObservationBatch(
                [player], look()[None] if self.sees else None, features[None], mask[None]
            )
            self.buffer.add([player], **self.inputs(self._stored_form(last)))
        elif ending == Ending.TERMINATED:
            self.buffer.end(player)
        self.buffer.forget(player)

    def state_dict(self) -> dict[str, Any]:
        return super().state_dict() | {"epsilon": self.epsilon}

    def load_state_dict(self, state: Mapping[str, Any]) -> None:
        super().load_state_dict(state)
        self.epsilon = float(state["epsilon"])

    def learn(self, progress: float) -> dict[str, float]:
        settings = self.settings
        decisions, episodes = map(int, self.cluster.total(self._decisions, self._episodes))
        self._decisions = self._episodes = 0
        decay = settings.epsilon_decay ** (decisions if settings.decay_each_step else episodes)
        line = 1 - progress / settings.exploration if settings.exploration else 1
        self.epsilon = max(min(self.epsilon * decay, line), settings.epsilon_floor)
        ready = self.buffer.closed_slots()
        enough = min(settings.warm_up, settings.memory // 2) / self.cluster.size
        updates, self._unanswered = divmod(self._unanswered + decisions, settings.update_every)
        if not updates or min(self.cluster.gather([len(ready)])) <= enough:
            return {}
        self._standardise(ready)
        for group in self.optimizer.param_groups:
            group["lr"] = settings.learning_rate * (1 - progress * settings.anneal)
        total, size = 0.0, math.ceil(settings.minibatch / self.cluster.size)
        for _ in range(updates):
            if self._updates % settings.target_every == 0:
                self._target.load_state_dict(self.network.state_dict())
            loss = self._loss(self._random.choice(ready, size))
            self.cluster.step(loss / self.cluster.size, self.optimizer, max_norm=math.inf)
            total, self._updates = total + loss.item(), self._updates + 1
        return {"loss": total / updates, "epsilon": self.epsilon}

    @torch.no_grad()
    def _standardise(self, slots: Slots) -> None:
        for layer in self.network.modules():
            if isinstance(layer, Standardiser) and not layer.fitted:
                batch = self.tensors(self.buffer.rows(slots[:_MOST_FITTED], *INPUTS))
                inputs = batch["features"]
                if "frames" in batch:
                    inputs = self.network.encode(batch["frames"], inputs)
                layer.fit(*self.cluster.from_leader(torch.var_mean(inputs, 0, correction=0)[::-1]))

    def _outcomes(self, slots: Slots) -> tuple[Slots, Columns]:
        """Where each decision has led after `n_step`, the rewards on the way, and its discount."""
        settings, buffer = self.settings, self.buffer
        rewards, discounts = np.zeros(len(slots), np.float32), np.ones(len(slots), np.float32)
        for _ in range(settings.n_step):
            closed, following = buffer["closed_at"][slots] > 0, buffer["following"][slots]
            goes_on = following != NO_SLOT
            rewards += discounts * buffer["rewards"][slots] * settings.reward_scale
            discounts *= np.where(closed, settings.gamma * goes_on, 1)
            slots = np.where(goes_on, following, slots)
        return slots, {"rewards": rewards, "discounts": discounts}

    def _loss(self, slots: Slots) -> Tensor:
        reached, outcomes = self._outcomes(slots)
        now = self.tensors(self.buffer.rows(slots, *INPUTS, "actions") | outcomes)
        after = self.tensors(self.buffer.rows(reached, *INPUTS))
        with half_precision(now["features"], self.settings.half_precision):
            later = self._target(after.get("frames"), after["features"]).float()
            values = self.network(now.get("frames"), now["features"]).float()
        best = later.masked_fill(~after["masks"], -math.inf).amax(dim=1)
        targets = now["rewards"] + now["discounts"] * best
        return functional.mse_loss(values.gather(1, now["actions"][:, None]).squeeze(1), targets)

    @torch.inference_mode()
    def _stored_form(self, observations: ObservationBatch) -> ObservationBatch:
        if not self.network.frozen:
            return observations
        inputs = self.tensors(self.inputs(observations))
        encoded = self.network.encode(inputs["frames"], inputs["features"]).cpu().numpy()
        return observations._replace(frames=None, features=encoded)
