"""DAgger: the student plays, a teacher says what it would have done, and the student learns that."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from agents import maths
from agents.cluster import Cluster
from agents.policies import Learner
from agents.settings import require
from wrappers.programs import Questions

if TYPE_CHECKING:
    from data_processing.teachers.policies import Teacher

_CELLS_NAMED = 24  # of each frame, in each step
_USUAL_SURPRISE = 0.15


@dataclass(frozen=True)
class DaggerSettings:
    memory: int = 60_000
    """How many of the latest decisions are kept."""
    replays: float = 3.0
    """Examples learned from, for each decision made."""
    minibatch: int = 128
    learning_rate: float = 2e-3
    """It falls linearly over the stage, to a thirtieth."""
    guidance: float = 0.3
    """The teacher makes every decision at first, and none after this part of the stage."""
    sight_weight: float = 0.5
    """Of the loss for naming what each cell of the frame shows."""

    def __post_init__(self) -> None:
        require(self, "above 0", "memory", "replays", "minibatch", "learning_rate")
        require(self, "0 or more", "guidance", "sight_weight")


class Dagger(Learner):
    """Replays most what surprised it: lava, diamonds and dead ends are rare among the frames."""

    def __init__(
        self, network: nn.Module, teacher: "Teacher", settings: DaggerSettings, cluster: Cluster
    ) -> None:
        super().__init__(network)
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
        guided = self._random.random((len(own), 1)) < self._guided
        return maths.sample(
            np.where(guided, advice.probabilities, own), self._random.random(len(own))
        ).tolist()

    def learn(self, progress: float) -> dict[str, float]:
        settings = self.settings
        self._guided = max(0.0, 1 - progress / settings.guidance) if settings.guidance else 0.0
        seen = self.cluster.gather([self._seen])
        self._owed += (sum(seen) - self._counted) * settings.replays / settings.minibatch
        self._counted = sum(seen)
        if min(seen) == 0 or self._owed < 1:
            return {}
        steps, self._owed = int(self._owed), self._owed % 1
        weights = (self._surprise[: self._seen] + _USUAL_SURPRISE**2).cumsum()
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
        slots = (self._seen + np.arange(len(surprise))) % self.settings.memory
        for name, each in rows.items():
            if name not in self._columns:
                self._columns[name] = np.zeros((self.settings.memory, *each.shape[1:]), each.dtype)
            self._columns[name][slots] = each
        self._surprise[slots] = surprise
        self._seen += len(surprise)

    def _loss(self, slots: np.ndarray) -> Tensor:
        batch = {
            name: torch.from_numpy(each[slots]).to(self.device)
            for name, each in self._columns.items()
        }
        if "sights" in batch:
            logits, _, cells = self.network.perceive(batch["frames"], batch["features"])
            named = torch.randperm(cells.shape[1], device=self.device)[:_CELLS_NAMED]
            guesses = self.network.cell_sights(cells[:, named]).flatten(0, 1)
            naming = functional.cross_entropy(guesses, batch["sights"][:, named].flatten().long())
        else:
            logits, naming = self.network(batch.get("frames"), batch["features"])[0], 0.0
        log_probabilities = maths.log_probabilities(logits, batch.get("masks"))
        return (
            -(batch["probabilities"] * log_probabilities).sum(1).mean()
            + self.settings.sight_weight * naming
        )
