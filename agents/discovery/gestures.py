"""Splits action vectors into a symbol and a view.

An action has a part that jumps between a few values, as keys do, and a part that glides, as a
camera does. Small steps from tick to tick show which directions glide, and the frames show how.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import islice, pairwise
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from orebound.errors import OreboundError
from orebound.game.constants import HALF_VIEW
from orebound.tasks.vectors import Vectors
from orebound.wrappers.programs import Frames

type Views = NDArray[np.float64]  # [tick, (down, right)], in degrees

_SAME = 0.25  # of the usual jump: vectors closer than this have the same symbol
_WATCHED_RUNS, _WATCHED_TICKS = 12, 600


class Gestures(NamedTuple):
    symbols: Vectors  # each with no glide
    glides: Vectors  # what moves the view a degree down, and a degree to the right
    played: list[NDArray[np.int64]]  # for each run, the symbol of each tick
    views: list[Views]  # and the view at each observation, from its first
    idle: int  # the symbol that does nothing


def find_gestures(runs: Sequence[Vectors], videos: Iterable[Iterable[Frames]]) -> Gestures:
    actions = np.concatenate(runs)
    axes, jump = _gliding_axes(actions)
    glides = actions @ axes.T
    played, symbols = _symbols(actions - glides @ axes, _SAME * jump)
    rest = _commonest(glides)
    ends = np.cumsum([len(each) for each in runs])[:-1]
    paths = [
        np.vstack([0 * rest, each.cumsum(axis=0, dtype=np.float64)])
        for each in np.split(glides - rest, ends)
    ]
    clips = [np.array([*islice(each, _WATCHED_TICKS)]) for each in islice(videos, _WATCHED_RUNS)]
    degrees = _degrees_of_glide(paths, clips)
    each_run, views = np.split(played, ends), [each @ degrees for each in paths]
    return Gestures(
        (symbols + rest @ axes).astype(np.float32),
        (np.linalg.inv(degrees) @ axes).astype(np.float32),
        each_run,
        views,
        _stillest(each_run, views, clips),
    )


def _gliding_axes(actions: Vectors) -> tuple[Vectors, float]:
    """And the length of a usual jump."""
    steps = np.diff(actions, axis=0)
    sizes = np.linalg.norm(steps, axis=1)
    jump = float(np.quantile(sizes, 0.97))
    small = steps[sizes < _SAME * jump].astype(np.float64)
    return np.linalg.eigh(small.T @ small)[1].T[-2:].astype(np.float32), jump


def _symbols(jumps: Vectors, apart: float) -> tuple[NDArray[np.int64], Vectors]:
    """The symbol of each, and the vector of each symbol."""
    symbols, left = np.zeros(len(jumps), np.int64), np.arange(len(jumps))
    centres: list[Vectors] = []
    while len(left):
        near = np.linalg.norm(jumps[left] - jumps[left[0]], axis=1) <= apart
        symbols[left[near]] = len(centres)
        centres.append(jumps[left[near]].mean(axis=0, dtype=np.float64))
        left = left[~near]
    return symbols, np.array(centres, np.float32)


def _commonest(glides: Vectors) -> Vectors:
    _, kinds, counts = np.unique(glides.round(4) @ [1, 1j], return_inverse=True, return_counts=True)
    return glides[kinds == counts.argmax()].mean(axis=0, dtype=np.float64)


def _stillest(
    played: Sequence[NDArray[np.int64]], views: Sequence[Views], clips: Sequence[Frames]
) -> int:
    """The symbol with which a steady view changes least. People seldom do nothing for long."""
    changes = defaultdict(list)
    for symbols, view, clip in zip(played, views, clips):
        for symbol, turn, frames in zip(symbols, np.diff(view, axis=0), pairwise(clip)):
            if abs(turn).max() < 0.05:
                changes[int(symbol)].append(cv2.absdiff(*frames).mean())
    usual = sum(map(len, changes.values())) / 100
    commonest = np.bincount(np.concatenate(played)).argmax()
    common = [each for each in changes if len(changes[each]) >= usual and each != commonest]
    return min(common, key=lambda each: np.median(changes[each]), default=0)


def _degrees_of_glide(paths: Sequence[Views], clips: Sequence[Frames]) -> Views:
    """The matrix that turns a glide into degrees down and to the right."""
    # Along one direction the paths are bounded, and along the other they wander.
    directions = np.linalg.eigh(np.cov(np.vstack(paths).T))[1]
    rows = []
    for path, clip in zip(paths, clips):
        for (start, stop), frames in zip(pairwise(path @ directions), pairwise(clip)):
            if abs(stop - start).max() > 1e-4 and (turn := _turn_between(*frames)) is not None:
                rows.append((*turn, *(stop - start), start[0]))
    down, right, tilt, pan, tilted = np.reshape(rows, (-1, 5)).T
    if not (tilts := abs(tilt) > abs(pan)).any() or tilts.all():
        raise OreboundError("the demonstrations' video does not show how their actions turn a view")
    tilt_scale = np.median(down[tilts] / tilt[tilts])
    level = np.cos(np.radians(tilt_scale * tilted))  # a pan moves a tilted view less
    return directions * (tilt_scale, np.median(right[~tilts] / (pan * level)[~tilts]))


def _turn_between(before: Frames, after: Frames) -> Views | None:
    """By where the middle of the second frame lies in the first. None if that is unclear."""
    margin = 7 * len(after) // 16  # a wider middle would be stretched by the turn
    middle = after[margin:-margin, margin:-margin]
    _, match, _, (x, y) = cv2.minMaxLoc(cv2.matchTemplate(before, middle, cv2.TM_CCOEFF_NORMED))
    shift = np.array([y, x]) - margin
    if match < 0.9 or abs(shift).max() not in range(3, 8):
        return None
    return np.degrees(np.arctan(2 * HALF_VIEW * shift / len(after)))
