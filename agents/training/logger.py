"""What a run reports as it goes: curves for TensorBoard, and a row of CSV for each episode."""

import csv
from collections.abc import Mapping
from pathlib import Path

from torch.utils.tensorboard import SummaryWriter

from orebound.agents.training.runs import CURVES, EPISODES
from orebound.wrappers.player import EpisodeResult

COLUMNS = ("stage", "samples", "seed", "return", "ticks", "ending", "milestones", "measures")


class Logger:
    def __init__(self, folder: Path) -> None:
        self._curves = SummaryWriter(str(folder / CURVES), flush_secs=30)
        self._file = (folder / EPISODES).open("a", buffering=1, encoding="utf-8", newline="")
        self._rows = csv.writer(self._file)
        if not self._file.tell():
            self._rows.writerow(COLUMNS)

    def metrics(self, topic: str, metrics: Mapping[str, float], step: int) -> None:
        for name, value in metrics.items():
            self._curves.add_scalar(f"{topic}/{name}", value, step)

    def episode(self, stage: str, episode: EpisodeResult, samples: int) -> None:
        reached = " ".join(item for item, done in episode.milestones.items() if done)
        ending = episode.ending.name.lower()
        measures = " ".join(f"{name}={value:g}" for name, value in episode.measures.items())
        self._rows.writerow(
            [stage, samples, episode.seed, episode.reward, episode.ticks, ending, reached, measures]
        )

    def close(self) -> None:
        self._curves.close()
        self._file.close()
