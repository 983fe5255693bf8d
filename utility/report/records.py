"""Reads what a run logged. It may still be running, or have been killed in mid-row."""

import csv
from collections import defaultdict
from contextlib import suppress
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

import numpy as np
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from orebound.agents.storage import reading
from orebound.agents.training.runs import CURVES, EPISODES, RunFolder
from orebound.errors import OreboundError

MOST_POINTS = 400  # of a learner's figure


class Curve(NamedTuple):
    samples: np.ndarray
    values: np.ndarray


type Curves = dict[str, dict[str, Curve]]  # by stage, then by name


def episode_curves(folder: Path) -> Curves:
    """Each training episode's return, length and measures."""
    if not (path := folder / EPISODES).exists():
        return {}
    stages: dict[str, list[dict[str, float]]] = defaultdict(list)
    with reading(path), path.open(encoding="utf-8-sig", newline="") as file:
        for row in csv.DictReader(file):
            whole = None not in row and None not in row.values()
            if whole and row["ending"] not in ("", "faulted"):
                metrics = {name: row[name] for name in ("samples", "return", "ticks")}
                metrics |= dict(each.split("=") for each in row.get("measures", "").split())
                stages[row["stage"]].append({name: float(text) for name, text in metrics.items()})
    return {stage: _columns(rows) for stage, rows in stages.items()}


def _columns(rows: list[dict[str, float]]) -> dict[str, Curve]:
    """An episode lists only the measures of what happened in it."""
    names = dict.fromkeys(name for row in rows for name in row)
    columns = {name: np.array([row.get(name, 0) for row in rows]) for name in names}
    samples = columns.pop("samples")
    return {name: Curve(samples, values) for name, values in columns.items()}


def stage_starts(folder: Path) -> dict[str, int]:
    """The samples before each stage that played. A page can do without them."""
    with suppress(OreboundError):
        spent = RunFolder(folder).samples()
        return dict(zip(spent, accumulate(spent.values(), initial=0)))
    return {}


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
