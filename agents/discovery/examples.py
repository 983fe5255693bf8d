"""What the two policies are cloned from."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from orebound.agents.algorithms.cloning import Examples
from orebound.agents.discovery.features import meta_features, option_features
from orebound.agents.discovery.options import Reading
from orebound.agents.discovery.primitives import FIRST_TAP
from orebound.agents.discovery.repertoire import may_start
from orebound.agents.discovery.subgoals import NONE

_META_TICKS = 300  # between the meta-controller's examples, within one pursuit
_MOST_FRAMES = 24_000  # of one subgoal, or the longest would crowd out the rest


def meta_examples(readings: Sequence[Reading], found: Any, max_ticks: int) -> Examples:
    rows = []
    for each in readings:
        starts = np.flatnonzero(np.diff(each.pursued, prepend=NONE - 1))
        for start, stop in zip(starts, [*starts[1:], each.run.ticks]):
            subgoal = each.subgoal_at(start)
            last = np.append(NONE, each.gains.subgoals)[np.searchsorted(each.gains.ticks, start)]
            for tick in range(start, stop, _META_TICKS):
                allowed = may_start(found, each.levels[tick], each.reached(tick), tick / max_ticks)
                if subgoal != NONE and allowed[subgoal]:
                    rows.append((subgoal, meta_features(each.levels[tick], last), allowed))
    choices, features, masks = map(np.array, zip(*rows))
    return Examples(choices, features, masks=masks)


def option_examples(readings: Sequence[Reading], found: Any, rng: np.random.Generator) -> Examples:
    choices = [list(_choices(each, found)) for each in readings]
    counts = Counter(kind for each in choices for _, kind, *_ in each)
    rows = []
    for reading, each in zip(readings, choices):
        kept = defaultdict(list)
        for tick, kind, primitive, features in each:
            if rng.random() < _MOST_FRAMES / counts[kind]:
                kept[tick].append((primitive, features, found.allowed[kind[0]] > 0))
        for tick, frame in zip(range(max(kept, default=-1) + 1), reading.run.frames()):
            rows += [(choice, told, frame, mask) for choice, told, mask in kept.get(tick, ())]
    return Examples(*map(np.array, zip(*rows)))


def _choices(reading: Reading, found: Any) -> Iterator[tuple[Any, ...]]:
    """(tick, (subgoal, whether it is early), primitive, features)."""
    begun = np.append(0, reading.gains.ticks + 1)
    latest = last = last_tap = done = NONE
    for tick, start, _, primitive in reading.deeds:
        if start != done:  # else it is the same deed, seen from another frame
            last, last_tap, done = latest, latest if latest >= FIRST_TAP else last_tap, start
        latest, subgoal = primitive, reading.subgoal_at(start)
        if subgoal != NONE and found.allowed[subgoal, primitive]:
            waited = tick - begun[np.searchsorted(begun, tick, "right") - 1]
            told = reading.levels[tick], reading.views[tick, 0], last, last_tap, waited
            kind = subgoal, reading.is_early(start)
            yield tick, kind, primitive, option_features(subgoal, *told)
