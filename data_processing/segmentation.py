"""Cuts a run at its crafts, and labels the pieces with the options that a player would pick."""

from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from orebound.data_processing.events import MADE_BY, Event, find_events
from orebound.data_processing.run import OBTAIN, Run
from orebound.wrappers.craftrl import CRAFTED, META_ITEMS, OPTION_NAMES

CHOP_TICKS, DIG_TICKS = 500, 400  # a sample stands for this much of a segment


class Segment(NamedTuple):
    """The ticks from one craft's showing in the inventory up to the next craft's action."""

    start: int
    stop: int
    event: Event | None  # what it leads to; None for the tail of the run

    @property
    def ticks(self) -> int:
        return self.stop - self.start


class Samples(NamedTuple):
    features: NDArray[np.float32]  # the counts of META_ITEMS
    option: NDArray[np.int64]  # an index into OPTION_NAMES


def find_segments(run: Run, items: Collection[str] = MADE_BY) -> list[Segment]:
    """Cuts wherever one of these items is made: by default at every craft and smelt."""
    segments, start = [], 0
    for event in find_events(run):
        if event.item in items:
            segments.append(Segment(min(start, event.tick), event.tick, event))
            start = max(start, event.shown)
    return [*segments, Segment(start, run.ticks, None)]


def craftrl_samples(runs: Iterable[Run]) -> Samples:
    """What CraftRL clones its meta-controller from."""
    inventories, options = [], []
    columns = [OBTAIN.index[item] for item in META_ITEMS]
    for run in runs:
        ticks, names = zip(*_craftrl_labels(run))
        inventories.append(run.require_inventory()[np.ix_(ticks, columns)])
        options += [OPTION_NAMES.index(name) for name in names]
    return Samples(np.concatenate(inventories, dtype=np.float32), np.array(options, np.int64))


def _craftrl_labels(run: Run) -> Iterator[tuple[int, str]]:
    """Time before the first craft is taken for chopping, and all time after it for digging."""
    for index, segment in enumerate(find_segments(run, CRAFTED)):
        option, gap, fewest = ("dig_down", DIG_TICKS, 0) if index else ("chop_tree", CHOP_TICKS, 1)
        for sample in range(max(fewest, round(segment.ticks / gap))):
            yield segment.start + sample * gap, option
        if segment.event:
            yield segment.event.tick, segment.event.item
