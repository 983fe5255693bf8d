"""DAgger: the student plays, a teacher says what it would do, and the student learns that."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from orebound.agents.algorithms import maths
from orebound.agents.algorithms.cluster import Cluster
from orebound.agents.algorithms.policies import Learner, NetworkPolicy
from orebound.agents.settings import Count, NonNegative, Positive
from orebound.wrappers.drawing import draw
from orebound.wrappers.programs import Questions
from orebound.wrappers.teaching import Teacher

_CELLS_NAMED = 24  # of each frame, in each step
_USUAL_SURPRISE = 0.04


@dataclass(frozen=True)
class DaggerSettings:
    memory: Count = 60_000
    """How many decisions are kept. Those that hold no surprise make way first."""
    replays: Positive = 3.0
    """Examples learned from, for each decision made."""
    minibatch: Count = 64
    learning_rate: Positive = 2e-3
    """It falls linearly over the stage, to a thirtieth."""
    guidance: NonNegative = 0.3
    """The teacher makes every decision at first, and none after this part of the stage."""
    sight_weight: NonNegative = 0.5
    """Of the loss for naming what each cell of the frame shows."""


class Dagger(Learner):
    """Replays most what surprised it: lava, diamonds and dead ends are rare among the frames."""

    def __init__(
        self, student: NetworkPolicy, teacher: Teacher, settings: DaggerSettings, cluster: Cluster
    ) -> None:
        network = student.network
        super().__init__(network)
        self.student = student
        self.teacher, self.settings, self.cluster = teacher, settings, cluster
        self.optimizer = torch.optim.AdamW(
            network.parameters(), betas=(0.9, 0.99), weight_decay=0.02, fused=True
        )
        self._random = np.random.default_rng(torch.initial_seed())
        self._columns: dict[str, np.ndarray] = {}
        self._surprise = np.zeros(settings.memory)
        self._seen = self._counted = self._steps = 0
        self._owed = 0.0
        self._guided = float(settings.guidance > 0)
        self._agreements: list[float] = []

    def __call__(self, questions: Questions) -> Sequence[int]:
        advice = self.teacher.advise(questions)
        log_probabilities, _ = self.assess(questions)
        own = np.exp(log_probabilities)
        agreement = np.minimum(own, advice.probabilities).sum(1)
        self._agreements.append(agreement.mean())
        rows = questions._asdict() | advice._asdict()
        self._remember(
            {name: each for name, each in rows.items() if isinstance(each, np.ndarray)},
            1 - agreement,
        )
        guided = self._random.random(len(own)) < self._guided
        choices = self.student.choose(questions, log_probabilities)
        return np.where(guided, draw(advice.probabilities, questions), choices).tolist()

    def learn(self, progress: float) -> dict[str, float]:
        settings = self.settings
        self._guided = max(0.0, 1 - progress / settings.guidance) if settings.guidance else 0.0
        seen = self.cluster.gather([self._seen])
        self._owed += (sum(seen) - self._counted) * settings.replays / settings.minibatch
        self._counted = sum(seen)
        if min(seen) == 0 or self._owed < 1:
            return {}
        steps, self._owed = int(self._owed), self._owed % 1
        weights = (self._surprise[: self._seen] + _USUAL_SURPRISE).cumsum()
        size = -(-settings.minibatch // self.cluster.size)
        losses = []
        for draws in self._random.random((steps, size)):
            self._steps += 1
            pace = min(self._steps / 50, max(1 - progress, 1 / 30))
            for group in self.optimizer.param_groups:
                group["lr"] = settings.learning_rate * pace
            loss = self._loss(np.searchsorted(weights, draws * weights[-1]))
            self.cluster.descend(loss / self.cluster.size, self.optimizer, max_norm=2.0)
            losses.append(loss.item())
        agreement, self._agreements = np.mean(self._agreements or [np.nan]), []
        return {"loss": float(np.mean(losses)), "agreement": float(agreement)}

    def _remember(self, rows: dict[str, Any], surprise: np.ndarray) -> None:
        slots = self._seen + np.arange(len(surprise))
        pairs = self._random.integers(self.settings.memory, size=(2, len(slots)))
        duller = np.where(self._surprise[pairs[0]] < self._surprise[pairs[1]], *pairs)
        slots = np.where(slots < self.settings.memory, slots, duller)
        for name, each in rows.items():
            if name not in self._columns:
                self._columns[name] = np.zeros((self.settings.memory, *each.shape[1:]), each.dtype)
            self._columns[name][slots] = each
        self._surprise[slots] = surprise
        self._seen += len(surprise)

    def _loss(self, slots: np.ndarray) -> Tensor:
        network: Any = self.network
        batch = {
            name: torch.from_numpy(each[slots]).to(self.device)
            for name, each in self._columns.items()
        }
        if "sights" in batch:
            logits, _, cells = network.perceive(batch["frames"], batch["features"])
            naming = self._naming_loss(cells, batch["sights"].long())
        else:
            logits, _ = network(batch.get("frames"), batch["features"])
            naming = logits.new_zeros(())
        log_probabilities = maths.log_probabilities(logits, batch.get("masks"))
        agreement = torch.minimum(log_probabilities.detach().exp(), batch["probabilities"]).sum(1)
        self._surprise[slots] = (self._surprise[slots] + 1 - agreement.cpu().numpy()) / 2
        choosing = -(batch["probabilities"] * log_probabilities).sum(1).mean()
        return choosing + self.settings.sight_weight * naming

    def _naming_loss(self, cells: Tensor, sights: Tensor) -> Tensor:
        """On a few cells of each frame: half at random, and half of the highest classes in it."""
        lots = torch.rand(sights.shape, device=self.device)
        rarest = (sights + 3 * lots).topk(_CELLS_NAMED // 2).indices
        named = torch.cat([rarest, torch.randint_like(rarest, sights.shape[1])], 1)
        rows = torch.arange(len(named), device=self.device)[:, None]
        guesses = self.network.cell_sights(cells[rows, named])  # type: ignore[operator]
        return functional.cross_entropy(guesses.flatten(0, 1), sights[rows, named].flatten())
