"""The action primitives: which symbols are held, strode with or tapped, and where runs show each.

They are numbered as a `PointerNetwork`'s actions: a hold aimed at each cell of the frame, each
stride along each heading, the wide turns, and the taps.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from orebound.agents.discovery.gestures import Gestures, Views
from orebound.agents.discovery.goods import LEAST_STEP, Levels
from orebound.agents.discovery.subgoals import EFFECT_TICKS
from orebound.data_processing.felling import holds
from orebound.wrappers.diamond.pointing import CELLS, HEADINGS, cell_towards, heading_turns

STRIDES, MOST_TAPS, STRIDE_TICKS = 5, 24, 10
TURNS = np.array([(0, 180), (0, -90), (0, 90), (-60, 0), (60, 0)])  # wider than the view
FIRST_TURN = CELLS + STRIDES * HEADINGS
FIRST_TAP = FIRST_TURN + len(TURNS)
PRIMITIVES = FIRST_TAP + MOST_TAPS
KINDS = [range(CELLS), range(CELLS, FIRST_TURN)]  # of many primitives each
_STEADY, _SHORTEST_HOLD = 2.5, 6  # degrees a tick; ticks
_LEADS = 2, 5, 9, 14  # ticks before a deed, whose frames may show its goal


class Kinds(NamedTuple):
    """Of the symbols."""

    idle: int
    held: int  # the commonest other
    strides: NDArray[np.int64]  # the next commonest
    taps: NDArray[np.int64]  # those that often lower a good


class Deed(NamedTuple):
    tick: int  # of the frame in which it is chosen
    start: int
    stop: int
    primitive: int


def find_kinds(gestures: Gestures, levels: Sequence[Levels]) -> Kinds:
    played = np.concatenate(gestures.played)
    lowered = np.concatenate([(effects(each) < -LEAST_STEP).any(axis=1) for each in levels])
    counts = np.bincount(played)
    taps = (np.bincount(played, lowered) > 0.15 * counts) & (counts >= len(levels) / 8)
    order = np.argsort(-counts, kind="stable")
    idle = gestures.idle
    held, *others = np.append(order[~taps[order] & (order != idle)], idle).tolist()
    strides = np.resize(others[:-1] or [idle], STRIDES)
    return Kinds(idle, held, strides, order[taps[order]][:MOST_TAPS])


def effects(levels: Levels) -> Levels:
    """Of each tick's action."""
    later = np.arange(EFFECT_TICKS, len(levels) + EFFECT_TICKS - 1).clip(max=len(levels) - 1)
    return levels[later] - levels[:-1]


def deeds(played: NDArray[np.int64], views: Views, kinds: Kinds) -> Iterator[Deed]:
    """Each is put down to frames from before the aiming, as that is where a policy must choose."""
    free = 0
    for start, stop, kind in _stretches(played, views, kinds):
        goal = np.median(views[start + 1 : stop + 1], axis=0)
        ticks = sorted({max(start - lead, min(free, start)) for lead in _LEADS})
        aims = [(tick, _aimed(kind, views[tick], goal)) for tick in ticks]
        if aims[0][1] is None:
            misses = (TURNS - goal + views[ticks[0]] + 180) % 360 - 180
            yield Deed(ticks[0], ticks[0], start, FIRST_TURN + int(np.hypot(*misses.T).argmin()))
        if kind >= FIRST_TAP:
            yield Deed(start, start, stop, kind)
        else:
            yield from [Deed(at, start, stop, aim) for at, aim in aims if aim is not None][:2]
        free = stop


def _stretches(played: NDArray[np.int64], views: Views, kinds: Kinds) -> list[tuple[int, ...]]:
    """(start, stop, the first primitive of its kind)."""
    steady = np.hypot(*np.diff(views, axis=0).T) < _STEADY
    found: list[tuple[int, ...]] = [
        (start, stop, 0)
        for start, stop in holds(steady & (played == kinds.held))
        if stop - start >= _SHORTEST_HOLD
    ]
    for place, tap in enumerate(kinds.taps):
        ticks = np.flatnonzero(played == tap).tolist()
        found += [(tick, tick + 1, FIRST_TAP + place) for tick in ticks]
    matches = played[:, None] == kinds.strides
    strides = matches.argmax(axis=1)
    for start, stop in holds(matches.any(axis=1)):
        for tick in range(start, stop - 1, STRIDE_TICKS):
            end = min(tick + STRIDE_TICKS, stop)
            # The rarest, which may be what got it over an obstacle.
            found.append((tick, end, CELLS + strides[tick:end].max() * HEADINGS))
    return sorted(found)


def _aimed(kind: int, view: Views, goal: Views) -> int | None:
    """None if the goal is out of view."""
    if kind < CELLS:
        return cell_towards(view[0], goal[0], goal[1] - view[1])
    misses = abs(heading_turns() - (goal[1] - view[1]))
    return None if misses.min() > 10 else kind + int(misses.argmin())
