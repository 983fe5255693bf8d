"""Deep Q-learning: a replay buffer, a target network and epsilon-greedy play."""

import copy
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from orebound.agents.algorithms.cluster import Cluster
from orebound.agents.algorithms.policies import Learner, NetworkPolicy
from orebound.agents.algorithms.replay import Replay
from orebound.agents.networks.layers import initialised
from orebound.agents.settings import Count, Fraction, Positive
from orebound.backend import Ending
from orebound.wrappers.player import Player
from orebound.wrappers.programs import Features, Frames, Mask, Questions


@dataclass(frozen=True)
class DQNSettings:
    learning_rate: Positive = 5e-4
    gamma: Fraction = 0.85
    minibatch: Count = 64
    """One is learned from for each decision."""
    memory: Count = 10_000
    warm_up: Count = 64
    """Decisions before the first update."""
    target_every: Count = 300
    """Updates between copies into the target network."""
    epsilon_decay: Fraction = 0.998
    """Epsilon starts at 1, and is multiplied by this after each episode."""
    decay_each_step: bool = False
    epsilon_floor: Fraction = 0.05
    """The finished agent explores this much too."""


class QNetwork(nn.Module):
    """A `frozen` encoder is not trained, so the replay buffer keeps its output, not the frame."""

    def __init__(
        self, body: nn.Module, width: int, actions: int, encoder: Any = None, frozen: bool = False
    ) -> None:
        super().__init__()
        self.sees, self.frozen = encoder is not None, frozen
        self.head = nn.Sequential(body, initialised(nn.Linear(width, actions), gain=1))
        self.encoder = encoder

    def forward(self, frames: Tensor | None, features: Tensor) -> Tensor:
        """The value of each action. Without frames, the features already hold their encoding."""
        return self.head(features if frames is None else self.encode(frames, features))

    def encode(self, frames: Tensor, features: Tensor) -> Tensor:
        return torch.cat([features, self.encoder(frames)], dim=1)


class GreedyPolicy(NetworkPolicy):
    def __init__(self, network: nn.Module, epsilon: float) -> None:
        super().__init__(network)
        self.epsilon = epsilon

    @torch.inference_mode()
    def __call__(self, questions: Questions) -> Sequence[int]:
        assert questions.masks is not None
        values = self.network(self.tensor(questions.frames), self.tensor(questions.features))
        best = np.where(questions.masks, values.cpu().numpy(), -np.inf).argmax(axis=1).tolist()
        return [
            int(player.rng.choice(mask.nonzero()[0])) if player.rng.random() < self.epsilon else one
            for player, mask, one in zip(questions.players, questions.masks, best)
        ]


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
        self.optimizer.param_groups[0]["epsilon"] = 1.0  # here, so that checkpoints keep it
        self.replay = Replay(settings.memory)
        self._random = np.random.default_rng(torch.initial_seed())
        self._decisions = self._episodes = self._updates = 0

    def __call__(self, questions: Questions) -> Sequence[int]:
        self.epsilon = self.optimizer.param_groups[0]["epsilon"]
        questions = self._stored_form(questions)
        actions = super().__call__(questions)
        self.replay.add(questions, actions)
        self._decisions += len(actions)
        return actions

    def episode_ended(self, player: Player, ending: Ending, look: Callable[[], Frames]) -> None:
        self._episodes += 1
        if ending == Ending.TRUNCATED:
            features, mask = self._final(player)
            last = Questions(
                [player], look()[None] if self.sees else None, features[None], mask[None]
            )
            self.replay.add(self._stored_form(last), [0])
        self.replay.end(player, died=ending == Ending.TERMINATED)

    def learn(self, progress: float) -> dict[str, float]:
        settings, group = self.settings, self.optimizer.param_groups[0]
        decisions, episodes = map(int, self.cluster.total(self._decisions, self._episodes))
        self._decisions = self._episodes = 0
        decay = settings.epsilon_decay ** (decisions if settings.decay_each_step else episodes)
        group["epsilon"] = max(group["epsilon"] * decay, settings.epsilon_floor)
        ready = self.replay.ready()
        enough = min(settings.warm_up, settings.memory // 2) / self.cluster.size
        if not decisions or min(self.cluster.gather([len(ready)])) <= enough:
            return {}
        total, size = 0.0, math.ceil(settings.minibatch / self.cluster.size)
        for _ in range(decisions):
            if self._updates % settings.target_every == 0:
                self._target.load_state_dict(self.network.state_dict())
            loss = self._loss(self._random.choice(ready, size))
            self.cluster.descend(loss / self.cluster.size, self.optimizer, max_norm=math.inf)
            total, self._updates = total + loss.item(), self._updates + 1
        return {"loss": total / decisions, "epsilon": group["epsilon"]}

    def _loss(self, slots: np.ndarray) -> Tensor:
        now, after = (
            {name: torch.from_numpy(rows).to(self.device) for name, rows in batch.items()}
            for batch in self.replay.transitions(slots)
        )
        with torch.no_grad():
            values = self._target(after.get("frames"), after["features"])
            best = values.masked_fill(~after["masks"], -math.inf).amax(dim=1)
            targets = now["reward"] + self.settings.gamma * best * ~now["died"]
        values = self.network(now.get("frames"), now["features"])
        return functional.mse_loss(values.gather(1, now["action"][:, None]).squeeze(1), targets)

    @torch.inference_mode()
    def _stored_form(self, questions: Questions) -> Questions:
        if not self.network.frozen:
            return questions
        frames, features = self.tensor(questions.frames), self.tensor(questions.features)
        assert frames is not None and features is not None
        encoded = self.network.encode(frames, features).cpu().numpy()
        return questions._replace(frames=None, features=encoded)
