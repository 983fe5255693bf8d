"""How the `diamond` recipe learns without teachers: from demonstrations, and then from reward."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from orebound.agents.algorithms.augmenting import varied
from orebound.agents.algorithms.cloning import Examples
from orebound.agents.algorithms.hindsight import Hindsight
from orebound.agents.algorithms.policies import NetworkPolicy
from orebound.agents.recipes.recipe import Training
from orebound.data_processing import labelling
from orebound.wrappers.diamond import groping
from orebound.wrappers.diamond.pointing import CELLS
from orebound.wrappers.diamond.situation import WANTS_DIAMOND
from orebound.wrappers.diamond.verdicts import CARRYING_ON, SHYING, Verdict, around
from orebound.wrappers.options import META, Option

TICKS_PER_RECORDING = 60_000  # of the budget
_DARK, _DIAMOND_REPEATS = 22, 25  # a mean level of 255
_SHIFTS = {"chop": (2, 3), "mine": (0, 0)}  # sweeps, and the most columns


@lru_cache(1)  # the mine stage replays them, and decoding takes a minute
def demonstrated(training: Training) -> dict[str, Examples]:
    rows: dict[str, list[tuple[Any, ...]]] = defaultdict(list)
    meta: list[tuple[Any, ...]] = []
    readers = {"chop": labelling.chop_choices, "mine": labelling.mine_choices}
    for run in training.demonstrations("humanlike", TICKS_PER_RECORDING, video=True):
        timeline, chosen = labelling.Timeline(run), defaultdict(list)
        meta += labelling.thrifty_choices(timeline)
        for name, read in readers.items():
            for choice in read(timeline):
                chosen[choice.tick].append((name, choice))
        for tick, frame in enumerate(run.frames()):
            for name, choice in chosen.get(tick, ()):
                rows[name].append((choice.action, choice.features, frame))
    examples = {name: Examples(*map(np.array, zip(*each))) for name, each in rows.items()}
    if meta:
        choices, features, masks = map(np.array, zip(*meta))
        examples[META] = Examples(choices, features, masks=masks)
    if "mine" in examples:
        examples["mine"] = _balanced(examples["mine"])
    return examples


def _balanced(mining: Examples) -> Examples:
    """Without finds in the dark, where video shows nothing, and with many times each diamond."""
    assert mining.frames is not None and mining.features is not None
    find = mining.actions < CELLS
    diamond = find & (mining.features[:, WANTS_DIAMOND] > 0)
    seen = ~find | (mining.frames.mean((1, 2, 3)) > _DARK)
    rows = np.arange(len(find)).repeat(seen * np.where(diamond, _DIAMOND_REPEATS, 1))
    masks = np.tile(groping.ALLOWED, (len(rows), 1))
    return Examples(mining.actions[rows], mining.features[rows], mining.frames[rows], masks)


def variation(name: str, seed: int) -> Callable[[Examples], Examples]:
    rng = np.random.default_rng(seed)
    return lambda batch: varied(batch, rng, *_SHIFTS[name]) if name in _SHIFTS else batch


def class_weights(name: str, options: Sequence[Option]) -> list[float] | None:
    """A pickaxe is made in one choice of fifty, and nothing goes on without it."""
    pressing = (each.name.endswith(("pickaxe", "ingot")) for each in options)
    return [4.0 if each else 1.0 for each in pressing] if name == META else None


def gropes(options: Sequence[Option]) -> bool:
    """Whether these are the options of `groping.py`."""
    return any(each.kind == "burrow" for each in options)


def mine_learner(training: Training, student: NetworkPolicy) -> Hindsight:
    reads = training.cluster.leads and not training.init
    shown = demonstrated(training).get("mine") if reads else None
    demonstrated.cache_clear()
    columns: Any = shown[:3] if shown else ()
    # Frames of plain rock come too, or the video's blur would pass for the look of a diamond.
    verdicts = [
        Verdict(frame, features, around(action) if action < CELLS else CARRYING_ON)
        for action, features, frame in zip(*columns)
        if features[WANTS_DIAMOND]
    ]
    if gropes(training.options):
        allowed, settings = groping.ALLOWED, training.settings.mine_hindsight
    else:
        allowed, settings = ~SHYING, training.settings.mine_tuning
    return Hindsight(student, allowed, verdicts, settings, training.cluster)
