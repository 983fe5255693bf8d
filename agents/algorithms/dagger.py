"""DAgger: the student plays, a teacher says what it would do, and the student learns that."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from orebound.agents.algorithms import maths
from orebound.agents.algorithms.buffer import NO_SLOT, SequenceBuffer, Slots
from orebound.agents.algorithms.cluster import Cluster
from orebound.agents.algorithms.muon import Muon
from orebound.agents.algorithms.policies import INPUTS, Learner, NetworkPolicy
from orebound.agents.settings import Count, Fraction, NonNegative, Positive
from orebound.backend import Ending
from orebound.wrappers.drawing import draw
from orebound.wrappers.player import Player
from orebound.wrappers.programs import Frames, ObservationBatch
from orebound.wrappers.teaching import Advice, Teacher

TEACHER_SHARE = "teacher_share"  # the metric: of the decisions in the latest round
_USUAL_SURPRISE = 0.04


@dataclass(frozen=True)
class ReplaySettings:
    memory: Count = 60_000
    """How many decisions are kept."""
    keep_surprises: bool = True
    """The dullest make way, not the oldest. Labels that cannot be foreseen then pile up."""
    replays: Positive = 3.0
    """Examples learned from, for each decision made."""
    minibatch: Count = 64
    """Decisions in each optimiser step."""
    learning_rate: Positive = 2e-3
    """It falls linearly over the stage, to a thirtieth."""
    muon: bool = False
    """Step the hidden layers by Muon, not by Adam."""
    unbiasing: Fraction = 0.0
    """At 1, what is replayed more often counts for as much less: odds then stay true."""
    sequence_length: Count = 16
    """A recurrent network learns from runs of up to this many decisions, and forgets the oldest."""


@dataclass(frozen=True)
class DaggerSettings(ReplaySettings):
    guidance: NonNegative = 0.3
    """The teacher makes every decision at first, and none after this part of the stage."""
    sight_weight: NonNegative = 0.5
    """Of the loss for naming what each cell of the frame shows."""
    cells_named: Count = 24
    """Of each frame, in each step."""


class Replay(Learner):
    """Replays most what surprised it: lava, diamonds and dead ends are rare among the frames."""

    def __init__(self, student: NetworkPolicy, settings: ReplaySettings, cluster: Cluster) -> None:
        network = student.network
        super().__init__(network)
        self.student, self.settings, self.cluster = student, settings, cluster
        self.optimizer = (Muon if settings.muon else torch.optim.AdamW)(
            network.parameters(), betas=(0.9, 0.99), weight_decay=0.02, fused=True
        )
        self._random = np.random.default_rng(torch.initial_seed())
        self.buffer = SequenceBuffer(-(-settings.memory // cluster.size))
        self._surprise = self.buffer.columns["surprise"] = np.zeros(self.buffer.capacity)
        self._length = settings.sequence_length if self.state_size else 1
        self._counted = self._steps = 0
        self._owed = 0.0

    def learn(self, progress: float) -> dict[str, float]:
        settings = self.settings
        seen = self.cluster.gather([self.buffer.added])
        self._owed += (sum(seen) - self._counted) * settings.replays / settings.minibatch
        self._counted = sum(seen)
        if min(seen) == 0 or self._owed < 1:
            return {}
        steps, self._owed = int(self._owed), self._owed % 1
        appeal = self._appeal()
        weights = appeal.cumsum()
        size = -(-settings.minibatch // (self.cluster.size * self._length))
        losses = []
        for draws in self._random.random((steps, size)):
            self._steps += 1
            pace = min(self._steps / 50, max(1 - progress, 1 / 30))
            for group in self.optimizer.param_groups:
                group["lr"] = settings.learning_rate * pace
            starts = np.searchsorted(weights, draws * weights[-1])
            loss = self._loss(self.buffer.sequences(starts, self._length), appeal)
            self.cluster.step(loss / self.cluster.size, self.optimizer, max_norm=2.0)
            losses.append(loss.item())
        return {"loss": float(np.mean(losses))}

    def store(self, columns: dict[str, Any]) -> None:
        """Decisions that are learned from one by one, and not in sequences."""
        buffer = self.buffer
        slots = buffer.added + np.arange(len(columns["surprise"]))
        yielding = slots % buffer.capacity
        if self.settings.keep_surprises:
            pairs = self._random.integers(buffer.capacity, size=(2, len(slots)))
            yielding = np.where(self._surprise[pairs[0]] < self._surprise[pairs[1]], *pairs)
        buffer.put(np.where(slots < buffer.capacity, slots, yielding), columns)
        buffer.added += len(slots)

    def _appeal(self) -> np.ndarray:
        """Of each slot, as the start of what is replayed."""
        held = len(self.buffer)
        if not self.state_size:
            return self._surprise[:held] + _USUAL_SURPRISE
        return (self.buffer["steps"][:held] % self._length == 0).astype(np.float64)

    def _loss(self, sequences: Slots, appeal: np.ndarray) -> Tensor:
        raise NotImplementedError

    def _weighed(
        self, losses: Tensor, agreement: Tensor, slots: Slots, appeal: np.ndarray
    ) -> Tensor:
        """The mean loss. It also notes how surprising these slots still are."""
        self._surprise[slots] = (self._surprise[slots] + 1 - agreement.cpu().numpy()) / 2
        weights = losses.new_tensor(np.maximum(appeal[slots], _USUAL_SURPRISE))
        weights **= 0.0 if self.state_size else -self.settings.unbiasing
        return losses @ weights / weights.sum()


class Dagger(Replay):
    settings: DaggerSettings

    def __init__(
        self, student: NetworkPolicy, teacher: Teacher, settings: DaggerSettings, cluster: Cluster
    ) -> None:
        super().__init__(student, settings, cluster)
        self.teacher = teacher
        self._guided = float(settings.guidance > 0)
        self._agreements: list[float] = []

    def __call__(self, observations: ObservationBatch) -> Sequence[int]:
        advice, inputs = self.teacher.advise(observations), self.inputs(observations)
        log_probabilities, _ = self.assess(observations)
        own = np.exp(log_probabilities)
        agreement = np.minimum(own, advice.probabilities).sum(1)
        self._agreements.append(agreement.mean())
        columns = inputs | advice._asdict() | {"surprise": 1 - agreement}
        if self.state_size:  # sequences must stay whole
            self.buffer.add(observations.players, **columns)
        else:
            self.store(columns)
        guided = self._random.random(len(own)) < self._guided
        choices = self.student.choose(observations, log_probabilities)
        return np.where(guided, draw(advice.probabilities, observations), choices).tolist()

    def episode_ended(self, player: Player, ending: Ending, look: Callable[[], Frames]) -> None:
        self.buffer.forget(player)

    def learn(self, progress: float) -> dict[str, float]:
        guidance, share = self.settings.guidance, self._guided
        self._guided = max(0.0, 1 - progress / guidance) if guidance else 0.0
        if metrics := super().learn(progress):
            metrics["agreement"], self._agreements = float(np.mean(self._agreements or np.nan)), []
        return metrics | {TEACHER_SHARE: share}

    def _loss(self, sequences: Slots, appeal: np.ndarray) -> Tensor:
        network: Any = self.network
        slots = sequences[sequences != NO_SLOT]
        batch = self.tensors(self.buffer.sequence_rows(sequences, *INPUTS, *Advice._fields))
        if "segmentation" in batch and hasattr(network, "perceive"):
            logits, _, cells = network.perceive(batch["frames"], batch["features"])
            log_probabilities = maths.log_probabilities(logits, batch.get("masks"))
            naming = self._naming_loss(cells, batch["segmentation"].long())
        else:
            log_probabilities, *_ = self.evaluate(batch)
            naming = log_probabilities.new_zeros(())
        agreement = torch.minimum(log_probabilities.detach().exp(), batch["probabilities"]).sum(1)
        losses = -(batch["probabilities"] * log_probabilities).sum(1)
        return self._weighed(losses, agreement, slots, appeal) + self.settings.sight_weight * naming

    def _naming_loss(self, cells: Tensor, classes: Tensor) -> Tensor:
        """On a few cells of each frame: half at random, and half of the highest classes in it."""
        lots = torch.rand(classes.shape, device=self.device)
        rarest = (classes + 3 * lots).topk(self.settings.cells_named // 2).indices
        named = torch.cat([rarest, torch.randint_like(rarest, classes.shape[1])], 1)
        rows = torch.arange(len(named), device=self.device)[:, None]
        guesses = self.network.get_submodule("cell_sights")(cells[rows, named])
        return functional.cross_entropy(guesses.flatten(0, 1), classes[rows, named].flatten())
