"""Finds the subgoals of demonstrations, and the one that each tick works towards.

A subgoal is more of a good whose first piece is rewarded. A reward that no good explains is the
last subgoal, PAY.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from orebound.agents.discovery.goods import MARKS, MOST_GOODS, Levels, rises
from orebound.errors import OreboundError

MOST_SUBGOALS = 16
PAY = MOST_GOODS  # in the place of a good
EFFECT_TICKS = 4  # within which an action shows in the vector, and a gain is rewarded
NONE = -1
LEAD_TICKS = 100  # before a tap, which prepare for it


class Gains(NamedTuple):
    """Of one run, in order."""

    ticks: NDArray[np.int64]
    subgoals: NDArray[np.int64]


def find_subgoals(
    levels: Sequence[Levels], rewards: Sequence[NDArray[np.float32]]
) -> dict[int, float]:
    """The goods in the order in which they usually come, each with its first reward."""
    firsts = defaultdict(list)
    for level, reward in zip(levels, rewards):
        had = np.maximum.accumulate(level > MARKS[0])
        for tick in np.flatnonzero(reward > 0).tolist():
            before, after = _around(tick, level)
            # What is held changes with the first gain too, but by far more than a count.
            new = np.where(had[after] & ~had[before], level[after], np.inf)
            if np.isfinite(new).any():
                firsts[int(new.argmin())].append((tick, reward[tick]))
            elif not rises(level[before], level[after]).any():
                firsts[PAY].append((tick, reward[tick]))
    if not firsts:
        raise OreboundError("the demonstrations earn no reward, so they show no subgoal")
    most = max(map(len, firsts.values()))
    usual = {good: np.median(each, 0) for good, each in firsts.items() if len(each) >= most / 10}
    order = sorted(usual, key=lambda good: (good == PAY, usual[good][0]))[:MOST_SUBGOALS]
    return {good: float(usual[good][1]) for good in order}


def gains_of(level: Levels, rewards: NDArray[np.float32], goods: Sequence[int]) -> Gains:
    risen = rises(level[:-1], level[1:])
    paid = rewards > 0
    for tick in np.flatnonzero(paid).tolist():
        paid[tick] = not risen[slice(*_around(tick, level))].any()
    return Gains(*np.nonzero(np.column_stack([risen, paid])[:, goods]))


def pursued(gains: Gains, tapped: NDArray[np.bool_], ticks: int) -> NDArray[np.int64]:
    """For each tick, the place in `gains` of the one that it leads to, or NONE.

    A subgoal that is `tapped` takes but a moment. The time before that leads to the next other one.
    """
    goals, slow = np.full(ticks, NONE), NONE
    starts = np.append(0, gains.ticks[:-1] + 1)
    for place in reversed(range(len(gains.ticks))):
        start, stop = starts[place], gains.ticks[place] + 1
        slow = slow if tapped[gains.subgoals[place]] else place
        goals[start:stop] = slow
        goals[max(start, stop - LEAD_TICKS) : stop] = place
    return goals


def _around(tick: int, level: Levels) -> tuple[int, int]:
    return max(tick - 1, 0), min(tick + EFFECT_TICKS, len(level) - 1)
