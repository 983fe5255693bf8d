"""Finds what an observation vector counts.

From one tick to the next few counts change, so their axes are the ones along which the steps of the
vector are sparsest. Each such count is called a good.
"""

from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from orebound.tasks.vectors import Vectors

type Levels = NDArray[np.float32]  # [..., good]

MOST_GOODS = 32
LEAST_STEP = 0.08  # of a level; less is the other goods' crosstalk
MARKS = np.arange(0.5, 3.9, 0.3, dtype=np.float32)  # the levels that a policy can tell apart
_FINEST_STEP = 0.002
_WIDEST_TURNS = [np.pi / 4] * 6 + [0.2, np.pi / 4, 0.1, 0.02, 0.01]  # radians, in each sweep


class Goods(NamedTuple):
    origin: NDArray[np.float32]
    axes: Vectors

    def levels(self, vectors: Vectors) -> Levels:
        """0 at the start of an episode, and about 1 with the first piece of a good."""
        return (vectors - self.origin) @ self.axes.T


def rises(before: Levels, after: Levels) -> NDArray[np.bool_]:
    """One more of many is a small step, but no crosstalk if it is the largest."""
    steps = after - before
    largest = abs(steps).max(axis=-1, keepdims=True)
    return (steps > LEAST_STEP) | (steps == largest) & (largest > _FINEST_STEP)


def find_goods(runs: Sequence[Vectors]) -> Goods:
    origin = np.median([run[0] for run in runs], axis=0)
    goods = Goods(origin, np.zeros((MOST_GOODS, len(origin)), np.float32))
    steps = np.concatenate([_steps(run) for run in runs])
    if not len(steps):
        return goods
    axes = _sparsest_axes(steps)
    levels = [(run - origin) @ axes.T for run in runs]
    signs = np.where(sum(each.sum(axis=0) for each in levels) < 0, -1, 1)
    firsts = np.concatenate([_first_rises(each * signs) for each in levels])
    goods.axes[: len(axes)] = axes * signs[:, None] / np.quantile(firsts, 0.3)
    return goods


def _steps(run: Vectors) -> Vectors:
    steps = np.diff(run, axis=0)
    return steps[abs(steps).max(axis=1, initial=0) > 1e-4]


def _sparsest_axes(steps: Vectors) -> NDArray[np.float64]:
    """Turns one pair of axes at a time, by ever finer angles, to shrink the sum of roots."""
    headings = steps / np.linalg.norm(steps, axis=1, keepdims=True)
    _, firsts, counts = np.unique(headings.round(2), axis=0, return_index=True, return_counts=True)
    headings, weights = headings[firsts], np.sqrt(counts)
    _, spreads, axes = np.linalg.svd(headings.astype(np.float64), full_matrices=False)
    axes = axes[spreads > 0.3][:MOST_GOODS]
    places = axes @ headings.T
    for widest in _WIDEST_TURNS:
        turns = np.exp(1j * np.linspace(-widest, widest, 25))
        for pair in map(list, combinations(range(len(axes)), 2)):
            points = [1, 1j] @ places[pair]
            turned = np.outer(turns, points[near := abs(points) > 0.15])
            roots = abs(turned.real) ** 0.25 + abs(turned.imag) ** 0.25
            best = turns[(roots @ weights[near]).argmin()]
            rotation = np.array([[best.real, -best.imag], [best.imag, best.real]])
            axes[pair], places[pair] = rotation @ axes[pair], rotation @ places[pair]
    return axes


def _first_rises(levels: NDArray[np.float64]) -> NDArray[np.float64]:
    """Each good's level when it first stands out."""
    risen = levels > 0.03 * levels.max()
    return levels[risen.argmax(axis=0), np.arange(levels.shape[1])][risen.any(axis=0)]
