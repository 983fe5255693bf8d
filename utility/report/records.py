"""Reads what a run logged. It may still be running, or have been killed in mid-row."""

import csv
import math
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

import numpy as np
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from agents.runs import CURVES, EPISODES
from agents.storage import reading

MOST_POINTS = 400  # of a learner's figure
_NOT_MEASURES = ("stage", "samples", "seed", "ending", "milestones")


class Curve(NamedTuple):
    samples: np.ndarray
    values: np.ndarray


Curves = dict[str, dict[str, Curve]]  # by stage, then by name


def episode_curves(folder: Path) -> Curves:
    """Each training episode's return, length and measures."""
    if not (folder / EPISODES).exists():
        return {}
    points: dict[str, dict[str, list]] = defaultdict(lambda: defaultdict(list))
    with (
        reading(folder / EPISODES),
        (folder / EPISODES).open(encoding="utf-8-sig", newline="") as file,
    ):
        for row in csv.DictReader(file):
            if None in row or None in row.values() or row["ending"] in ("", "faulted"):
                continue
            for name, text in row.items():
                if name not in _NOT_MEASURES and text and math.isfinite(float(text)):
                    points[row["stage"]][name].append((float(row["samples"]), float(text)))
    return {
        stage: {name: Curve(*np.transpose(pairs)) for name, pairs in named.items()}
        for stage, named in points.items()
    }


def learner_curves(folder: Path) -> Curves:
    """What went to TensorBoard: losses, entropy, speed."""
    if not (folder / CURVES).is_dir():
        return {}
    curves: Curves = defaultdict(dict)
    with reading(folder / CURVES):
        # Each stage counts its own steps, which TensorBoard would take for a restart.
        events = EventAccumulator(
            str(folder / CURVES), {"scalars": MOST_POINTS}, purge_orphaned_data=False
        ).Reload()
        for tag in events.Tags()["scalars"]:
            stage, _, name = tag.partition("/")
            pairs = sorted((event.step, event.value) for event in events.Scalars(tag))
            curves[stage][name] = Curve(*np.transpose(pairs))
    return curves
