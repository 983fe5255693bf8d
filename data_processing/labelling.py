"""Reads the `diamond` recipe's choices out of a run, which records only keys and inventory.

Wood gathering is labelled in `felling.py`, and mining in `prospecting.py`.
"""

from collections.abc import Iterator
from functools import partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from orebound.data_processing import felling, prospecting
from orebound.data_processing.run import OBTAIN, Run
from orebound.data_processing.segmentation import find_segments
from orebound.game.recipes import RECIPES
from orebound.wrappers.diamond import hierarchy, mining, moves, situation, thrift, woodcutting
from orebound.wrappers.diamond.groping import CARRY_ON
from orebound.wrappers.diamond.memory import Memory
from orebound.wrappers.diamond.tools import PICKAXES
from orebound.wrappers.options import option_names
from orebound.wrappers.programs import Features

ROCK_SHARE = 0.25  # of the frames without ore, which are kept
STEP_TICKS = 45  # for a block of descent
STANDING_TICKS = 600  # a table or furnace left for longer is lost
_STEEP = (moves.SHAFT_PITCH + moves.TUNNEL_PITCH) / 2
_AT_STATIONS = {item for item, recipe in RECIPES.items() if recipe.station}
_TOWARDS = {"stone_pickaxe": thrift.PARTS, "iron_pickaxe": (*thrift.PARTS, "furnace", "iron_ingot")}
_REPLACED = {"crafting_table": "crafting_table", "furnace": "furnace", "light_up": "torch"}


class Choice(NamedTuple):
    tick: int
    features: Features
    action: int


class Timeline:
    """What the agent would know at each tick of a run."""

    def __init__(self, run: Run) -> None:
        self.run = run
        self.counts = {item: run.require_inventory()[:, n] for item, n in OBTAIN.index.items()}
        self.pitch = felling.views_of(run)[:, 0]
        ticks = np.arange(run.ticks + 1)
        grew = np.diff(run.require_inventory(), axis=0, prepend=0).max(axis=1) > 0
        self.stalled = ticks - np.maximum.accumulate(ticks * grew)
        self.armed = np.sum([self.counts[name] for name in PICKAXES[1:]], axis=0).cumsum() > 0
        self.stretches = _one_descent(list(_stretches(self)))

    def owned(self, item: str, tick: int) -> int:
        counts = self.counts[item][max(tick - STANDING_TICKS, 0) : tick + 1]
        return int(counts.max() if item in ("crafting_table", "furnace") else counts[-1])

    def moving_option(self, start: int, stop: int) -> str:
        if not self.armed[start]:
            return "gather_wood"
        if np.median(self.pitch[start : stop + 1]) > _STEEP:
            return "descend"
        return "gather_wood" if self.counts["log"][stop] > self.counts["log"][start] else "tunnel"


def _stretches(timeline: Timeline) -> Iterator[tuple[int, int, str]]:
    """(start, stop, option): every craft and smelt, and the time between them in even pieces."""
    for segment in find_segments(timeline.run):
        pieces = round(segment.ticks / mining.OPTION_TICKS + 0.1)  # a short gap is part of a craft
        marks = np.linspace(segment.start, segment.stop, pieces + 1).astype(int).tolist()
        for start, stop in pairwise(marks):
            option = timeline.moving_option(start, stop)
            # Our option ends at each log, so the meta-controller is asked that often.
            logs = np.flatnonzero(np.diff(timeline.counts["log"][start:stop]) > 0) + start + 1
            ends = logs.tolist() if option == "gather_wood" else []
            yield from ((*each, option) for each in pairwise([start, *ends, stop]))
        if segment.event:
            option = "light_up" if segment.event.item == "torch" else segment.event.item
            if option in hierarchy.OPTION_NAMES:  # an axe, say, is a detour
                yield segment.event.tick, segment.event.tick, option


def _one_descent(stretches: list[tuple[int, int, str]]) -> list[tuple[int, int, str]]:
    """People take a stair in fits and starts. It ends where the steep pieces lead by the most."""
    slopes = [{"descend": 1, "tunnel": -1}.get(option, 0) for *_, option in stretches]
    bottom = np.cumsum([0, *slopes]).argmax()
    return [
        (start, stop, ("descend" if n < bottom else "tunnel") if slope else option)
        for n, ((start, stop, option), slope) in enumerate(zip(stretches, slopes))
    ]


def _puts_off(timeline: Timeline, option: str, counts: dict[str, int], tick: int) -> bool:
    """Whether it does something else, when it could make a better pickaxe that it makes later."""
    makings = {
        "stone_pickaxe": counts["cobblestone"] * (not counts["iron_pickaxe"]),
        "iron_pickaxe": counts["iron_ore"] + counts["iron_ingot"],
    }
    return any(
        amount >= 3
        and not counts[item]
        and option not in (item, *_TOWARDS[item])
        and timeline.counts[item][tick:].any()
        for item, amount in makings.items()
    )


def meta_choices(timeline: Timeline) -> Iterator[Choice]:
    for tick, option, counts, memory in _situations(timeline):
        features = hierarchy.meta_features(counts, tick, memory)
        yield Choice(tick, features, hierarchy.OPTION_NAMES.index(option))


def thrifty_choices(timeline: Timeline) -> Iterator[tuple[int, Features, list[bool]]]:
    """Among the options of an agent without teachers: the choice, its features and its mask.

    Those options make their own parts, so a thing is chosen where the first part of it was made.
    """
    names, first_part = option_names(hierarchy.UNTAUGHT_OPTIONS), None
    for tick, option, counts, memory in _situations(timeline):
        mask = [thrift.is_sensible(name, counts, tick, memory) for name in names]
        here = hierarchy.meta_features(counts, tick, memory), mask
        if option in thrift.PARTS:
            first_part = first_part or here
        elif option in names:
            choice = names.index(option)
            for features, allowed in filter(None, (first_part, here)):
                if allowed[choice] and sum(allowed) > 1:
                    yield choice, features, allowed
            first_part = None


def _situations(timeline: Timeline) -> Iterator[tuple[int, str, dict[str, int], Memory]]:
    """Each choice of an option, with what the agent would own and remember then."""
    memory, last_move, last_option = Memory(), "", ""
    for start, stop, option in timeline.stretches:
        memory.levellings += (last_move, option) == ("descend", "tunnel")
        memory.stations = {"crafting_table": (0, 0)} if last_option in _AT_STATIONS else {}
        memory.last_gain = start - int(timeline.stalled[start])
        counts = {item: timeline.owned(item, start) for item in hierarchy.ITEMS}
        if option in _REPLACED:  # it lacked one, whatever stands somewhere behind it
            counts[_REPLACED[option]] = 0
        if not _puts_off(timeline, option, counts, start):
            yield start, option, counts, memory
        last_move, last_option = option if stop > start else last_move, option
        memory.depth += (stop - start) // STEP_TICKS * (option == "descend")
        memory.last_torch = start if option == "light_up" else memory.last_torch


def chop_choices(timeline: Timeline) -> Iterator[Choice]:
    memory, gathering = Memory(), np.zeros(timeline.run.ticks, bool)
    for start, stop, option in timeline.stretches:
        gathering[start:stop] = option == "gather_wood"
    for tick, _, action in felling.labels(timeline.run):
        if gathering[tick]:
            yield Choice(tick, woodcutting.features(memory, timeline.stalled[tick]), action)
            woodcutting.remember(memory, action)


def mine_choices(timeline: Timeline) -> Iterator[Choice]:
    """Pointing at ore or carrying on, as `groping.py` asks."""
    rng = np.random.default_rng(timeline.run.ticks)
    for tick, ore, cell in prospecting.sightings(timeline.run):
        count = partial(timeline.owned, tick=tick)
        features = situation.features(Memory(), False, count, timeline.stalled[tick])
        if ore:
            yield Choice(tick, situation.wanting_only(features, ore), cell)
        elif rng.random() < ROCK_SHARE:
            # Nobody passes these by, so a frame without a find shows none.
            wants = {situation.WANTS_IRON: True, situation.WANTS_DIAMOND: True}
            yield Choice(tick, situation.changed(features, wants), CARRY_ON)
