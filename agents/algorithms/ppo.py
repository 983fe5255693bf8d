"""Proximal policy optimisation, for any policy that the runner asks."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import repeat

import numpy as np
import torch
from torch import Tensor, nn

from orebound.agents.algorithms import maths
from orebound.agents.algorithms.cluster import Cluster
from orebound.agents.algorithms.policies import Learner
from orebound.agents.algorithms.trajectories import Decision, Trajectories
from orebound.agents.settings import Count, Fraction, NonNegative, Positive
from orebound.backend import Ending
from orebound.wrappers.player import Player
from orebound.wrappers.programs import Features, Frames, Questions
from orebound.wrappers.rewards import Score, task_score

Batch = dict[str, Tensor]
_FIGURES = ("policy_loss", "value_loss", "entropy", "kl", "clip_fraction")


@dataclass(frozen=True)
class PPOSettings:
    decisions: Count = 4096
    """Update once the ranks together have gathered this many."""
    minibatch: Count = 256
    epochs: Count = 2
    learning_rate: Positive = 2.5e-4
    anneal: bool = False
    """Lower the learning rate linearly to 0 over the stage."""
    gamma: Fraction = 0.99
    gamma_per_tick: bool = False
    """Discount an action of k ticks by gamma ** k, not by gamma."""
    decision_ticks: NonNegative = 0.0
    """With that, what a decision adds to k. Without any, dithering in short actions is free."""
    gae_lambda: Fraction = 0.95
    clip: Positive = 0.1
    value_weight: NonNegative = 0.5
    entropy_weight: NonNegative = 0.01
    max_gradient_norm: Positive = 0.5
    normalise_advantages: bool = False
    reward_scale: Positive = 1.0


class PPO(Learner):
    """Maximises the rise of `score`.

    An episode that is cut short is bootstrapped from its last frame and `final_features(player)`.
    Without that function, the features of the last decision stand in. Given each action's
    `mirror_image`, half of every minibatch is seen with left and right swapped.
    """

    def __init__(
        self,
        network: nn.Module,
        settings: PPOSettings,
        cluster: Cluster,
        score: Score = task_score,
        final_features: Callable[[Player], Features] | None = None,
        mirror_image: Sequence[int] | None = None,
    ) -> None:
        super().__init__(network)
        self.settings = settings
        self.cluster = cluster
        self.optimizer = torch.optim.Adam(network.parameters(), eps=1e-5, fused=True)
        self.trajectories = Trajectories(score)
        self._final_features = final_features
        self._mirror_image = mirror_image

    def __call__(self, questions: Questions) -> Sequence[int]:
        log_probabilities, values = self.assess(questions)
        actions = self.choose(questions, log_probabilities)
        chosen = log_probabilities[np.arange(len(actions)), actions]
        inputs = (
            repeat(None) if rows is None else rows
            for rows in (questions.frames, questions.features, questions.masks)
        )
        for player, *fields in zip(
            questions.players, *inputs, actions.tolist(), chosen.tolist(), values.tolist()
        ):
            self.trajectories.add(player, Decision(*fields))
        return actions.tolist()

    def episode_ended(self, player: Player, ending: Ending, look: Callable[[], Frames]) -> None:
        latest = self.trajectories.latest(player)
        if latest is None:
            return
        if ending == Ending.TERMINATED:
            self.trajectories.end(player, 0.0)
            return
        features = self._final_features(player) if self._final_features else latest.features
        frames = look()[None] if self.sees else None
        final = Questions([player], frames, None if features is None else features[None], None)
        self.trajectories.end(player, self.assess(final)[1].item())

    def learn(self, progress: float) -> dict[str, float]:
        settings = self.settings
        counts = self.cluster.gather([len(self.trajectories)])
        count = sum(counts)
        if min(counts) == 0 or count < (settings.decisions if progress < 1 else 2):
            return {}
        for group in self.optimizer.param_groups:
            group["lr"] = settings.learning_rate * (1 - progress * settings.anneal)
        batch = self._batch(self.trajectories.take())
        # Ranks hold different numbers of decisions, but must take the same number of steps.
        minibatches = max(1, min(round(count / settings.minibatch), *counts))
        sums = torch.zeros(len(_FIGURES), device=self.device)
        for _ in range(settings.epochs):
            for rows in torch.randperm(len(batch["action"])).tensor_split(minibatches):
                loss, figures = self._loss(self._minibatch(batch, rows.to(self.device)))
                self.cluster.descend(
                    loss * (minibatches / count), self.optimizer, settings.max_gradient_norm
                )
                sums += figures
        means = dict(zip(_FIGURES, (sums / (settings.epochs * len(batch["action"]))).tolist()))
        values, returns = (batch[name].cpu().numpy() for name in ("value", "return"))
        return means | {"explained_variance": maths.explained_variance(values, returns)}

    def _minibatch(self, batch: Batch, rows: Tensor) -> Batch:
        part = {name: column.index_select(0, rows) for name, column in batch.items()}
        if self._mirror_image:
            frames, actions = part["frame"][::2], part["action"][::2]
            frames.copy_(frames.flip(2))
            actions.copy_(actions.new_tensor(self._mirror_image)[actions])
        return part

    def _batch(self, decisions: list[Decision]) -> Batch:
        settings = self.settings
        columns = {
            name: np.array([getattr(decision, name) for decision in decisions])
            for name in Decision.__slots__
            if getattr(decisions[0], name) is not None
        }
        rewards, ticks, is_last = (columns.pop(name) for name in ("reward", "ticks", "is_last"))
        lengths = (
            ticks + settings.decision_ticks if settings.gamma_per_tick else np.ones(len(ticks))
        )
        advantages = maths.advantages(
            rewards * settings.reward_scale,
            columns["value"],
            columns.pop("next_value"),
            settings.gamma**lengths,
            settings.gae_lambda * ~is_last,
        )
        columns["return"] = advantages + columns["value"]
        columns["advantage"] = (
            self._normalised(advantages) if settings.normalise_advantages else advantages
        )
        return {
            name: torch.from_numpy(array).to(
                self.device, torch.float32 if array.dtype == np.float64 else None
            )
            for name, array in columns.items()
        }

    def _normalised(self, advantages: maths.Floats) -> maths.Floats:
        count, total, squares = self.cluster.total(
            len(advantages), advantages.sum(), np.square(advantages).sum()
        )
        mean = total / count
        return (advantages - mean) / (max(0, squares / count - mean**2) ** 0.5 + 1e-8)

    def _loss(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """The loss and the figures to log, each summed over the batch."""
        settings = self.settings
        logits, values = self.network(batch.get("frame"), batch.get("features"))
        log_probabilities = maths.log_probabilities(logits, batch.get("mask"))
        chosen = log_probabilities.gather(1, batch["action"][:, None]).squeeze(1)
        log_ratios = chosen - batch["log_probability"]
        policy_loss = maths.clipped_loss(log_ratios, batch["advantage"], settings.clip).sum()
        value_loss = 0.5 * (values - batch["return"]).square().sum()
        entropy = maths.entropy(log_probabilities).sum()
        loss = policy_loss + settings.value_weight * value_loss - settings.entropy_weight * entropy
        with torch.no_grad():
            kl = maths.approximate_kl(log_ratios).sum()
            clipped = (log_ratios.expm1().abs() > settings.clip).sum()
            return loss, torch.stack([policy_loss, value_loss, entropy, kl, clipped])
