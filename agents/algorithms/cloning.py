"""Behaviour cloning: fit a network's policy head to demonstrated choices."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.utils.data import DataLoader

from orebound.agents.algorithms.muon import Muon
from orebound.agents.settings import Count, Natural, NonNegative, Positive
from orebound.wrappers.programs import Features, Frames, Mask


@dataclass(frozen=True)
class CloningSettings:
    steps: Natural = 500
    """Optimiser steps."""
    batch: Count = 1024
    """Examples in each."""
    learning_rate: Positive = 3e-3
    """The optimiser's step size."""
    weight_decay: NonNegative = 0.05
    """AdamW's pull of the weights towards 0."""
    muon: bool = False
    """Step the hidden layers by Muon, at a rate that falls to 0."""


class Examples(NamedTuple):
    actions: NDArray[np.int64]
    features: Features | None = None
    frames: Frames | None = None
    masks: Mask | None = None


def relabelled(examples: Examples, old: Sequence[str], new: Sequence[str]) -> Examples:
    """With actions that are places in `new` and not in `old`, less those that `new` lacks."""
    actions = np.array([new.index(name) if name in new else -1 for name in old])[examples.actions]
    if (masks := examples.masks) is not None:  # one that `old` lacks may always be chosen
        places = [old.index(name) if name in old else -1 for name in new]
        examples = examples._replace(masks=np.c_[masks, np.ones(len(masks), bool)][:, places])
    columns: Any = (rows if rows is None else rows[actions >= 0] for rows in examples[1:])
    return Examples(actions[actions >= 0], *columns)


def clone(
    network: nn.Module,
    examples: Examples,
    settings: CloningSettings,
    class_weights: Sequence[float] | None = None,
    vary: Callable[[Examples], Examples] = lambda batch: batch,
) -> list[dict[str, float]]:
    """Train in this process alone, and return each step's loss and accuracy."""
    from orebound.agents.algorithms.cloner import (
        Cloner,  # takes seconds, which an agent at play is spared
    )

    def gather(rows: list[int]) -> dict[str, Tensor]:
        columns: Any = (each if each is None else each[rows] for each in examples)
        batch = vary(Examples(*columns))._asdict()
        return {name: torch.from_numpy(each) for name, each in batch.items() if each is not None}

    indices: Any = range(len(examples.actions))
    loader = DataLoader(indices, settings.batch, shuffle=True, collate_fn=gather)
    weights = None if class_weights is None else torch.tensor(class_weights, dtype=torch.float32)
    optimizer = (Muon if settings.muon else torch.optim.AdamW)(
        network.parameters(), settings.learning_rate, weight_decay=settings.weight_decay, fused=True
    )
    cloner = Cloner(network, optimizer, weights, anneal=settings.muon)
    cloner.fit(loader, settings.steps)
    return cloner.history
