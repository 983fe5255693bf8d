"""Fills a repertoire from demonstrations: when each option may start, and what it may do."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from orebound.agents.discovery import primitives, subgoals
from orebound.agents.discovery.gestures import Views, find_gestures
from orebound.agents.discovery.goods import LEAST_STEP, MOST_GOODS, Levels, find_goods, rises
from orebound.agents.discovery.primitives import FIRST_TAP, PRIMITIVES, Deed, Kinds
from orebound.agents.discovery.repertoire import Repertoire
from orebound.agents.discovery.subgoals import (
    EFFECT_TICKS,
    LEAD_TICKS,
    MOST_SUBGOALS,
    NONE,
    PAY,
    Gains,
)
from orebound.data_processing.run import Run
from orebound.wrappers.diamond.pointing import CELLS

_PATIENCES = 150, 1000  # ticks, at the least and the most
_NO_LIMIT = 1e6
_FEW = 12  # gains


@dataclass
class Reading:
    """What has been made out of one run."""

    run: Run
    levels: Levels
    played: NDArray[np.int64]
    views: Views
    gains: Gains
    deeds: list[Deed]
    pursued: NDArray[np.int64]  # the place in `gains` that each tick leads to

    def reached(self, tick: int) -> NDArray[np.int64]:
        """How often each subgoal was, before this tick."""
        return np.bincount(self.gains.subgoals[self.gains.ticks < tick], minlength=MOST_SUBGOALS)

    def is_early(self, tick: Any) -> Any:
        """Whether it leads to one of a subgoal's first few gains. Later ones have other tools."""
        return self._earlier[self.pursued[tick]] < _FEW

    @cached_property
    def _earlier(self) -> NDArray[np.int64]:
        counts = np.eye(MOST_SUBGOALS, dtype=np.int64)[self.gains.subgoals]
        return np.append((counts.cumsum(axis=0) * counts).sum(axis=1) - 1, _FEW)

    def subgoal_at(self, tick: Any) -> Any:
        return np.append(self.gains.subgoals, NONE)[self.pursued[tick]]


def discover(runs: Sequence[Run], repertoire: Repertoire) -> list[Reading]:
    """The runs are vectors, as in MineRL's obfuscated data."""
    vectors = [run.vectors for run in runs if run.vectors is not None]
    goods = find_goods(vectors)
    levels = list(map(goods.levels, vectors))
    rewards = subgoals.find_subgoals(levels, [run.rewards for run in runs])
    gestures = find_gestures([run.actions for run in runs], (run.frames() for run in runs))
    kinds = primitives.find_kinds(gestures, levels)
    spends, makes = _tap_effects(gestures.played, levels, kinds)
    tapped = makes.any(axis=0)[list(rewards)]
    readings = []
    for run, level, played, views in zip(runs, levels, gestures.played, gestures.views):
        gains = subgoals.gains_of(level, run.rewards, list(rewards))
        deeds = list(primitives.deeds(played, views, kinds))
        pursued = subgoals.pursued(gains, tapped, run.ticks)
        readings.append(Reading(run, level, played, views, gains, deeds, pursued))
    repertoire.keep(**goods._asdict(), goods=list(rewards), rewards=list(rewards.values()))
    repertoire.keep(glides=gestures.glides, **_postures(readings, kinds, gestures.symbols))
    options = [_option(readings, *each, tapped) for each in enumerate(rewards)]
    costly = spends[:, list(rewards)].any(axis=1)
    for option, good, by_tap in zip(options, rewards, tapped):
        # Only what it spends is needed. Another level may well be below 0.
        option["least"][~spends[makes[:, good], :PAY].any(axis=0)] = -_NO_LIMIT
        # A tap that spends a subgoal's good must make this one, or prepare for the tap that does.
        prepares = by_tap & ~makes.any(axis=1)
        option["allowed"][FIRST_TAP:][: len(costly)] &= ~costly | makes[:, good] | prepares
    repertoire.keep(
        tapped=tapped, **{name: [each[name] for each in options] for name in options[0]}
    )
    return readings


def _tap_effects(
    played: Sequence[NDArray[np.int64]], levels: Sequence[Levels], kinds: Kinds
) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """[tap, good]: what each tap lowers, and raises. No tap makes PAY."""
    symbols = np.concatenate(played)
    taps = np.isin(symbols, kinds.taps)
    effects = np.concatenate(list(map(primitives.effects, levels)))[taps]
    uses = kinds.taps[:, None] == symbols[taps]
    steps = np.pad(effects, ((0, 0), (0, 1)))
    lowers, raises = (uses @ (sign * steps > LEAST_STEP).astype(int) for sign in (-1, 1))
    most = 0.6 * lowers.max(axis=1, keepdims=True)  # of the uses that worked
    return lowers > most, raises > most


def _postures(readings: Sequence[Reading], kinds: Kinds, symbols: Any) -> dict[str, Any]:
    played = np.concatenate([each.played for each in readings])
    tilts = np.concatenate([each.views[:-1, 0] for each in readings])
    used = [kinds.idle, kinds.held, *kinds.strides, *kinds.taps]
    return {
        "symbols": symbols[used],
        "tilts": [np.median(tilts[played == each]) for each in used],
        "tilt_range": np.quantile(tilts, (0.005, 0.9995)),
    }


def _option(
    readings: Sequence[Reading], subgoal: int, good: int, tapped: NDArray[np.bool_]
) -> dict[str, Any]:
    """When it may start, and what it may do."""
    levels, lengths, holds, uses = [], [0], [1], np.zeros(PRIMITIVES)
    stocks: list[NDArray[np.int64]] = []  # of each run, when it first got there
    for each in readings:
        places = np.flatnonzero(each.gains.subgoals == subgoal)
        before, after = (each.levels[each.gains.ticks[places] + n] for n in (0, 1))
        # What a tap needs shows only where it was made, and not picked up again.
        levels += list(before[rises(after, before).any(axis=1) | ~tapped[subgoal]])
        stocks += map(each.reached, each.gains.ticks[places[:1]])
        lengths += list(np.diff(each.gains.ticks, prepend=0)[places[:1]])
        ticks = np.arange(each.run.ticks)
        own = (each.subgoal_at(ticks) == subgoal) & each.is_early(ticks)
        deeds = [deed for deed in each.deeds if own[deed.start]]
        holds += [deed.stop - deed.start for deed in deeds if deed.primitive < CELLS]
        # What prepares for a gain may have been done on the way to the one before.
        ends = np.append(each.gains.ticks[places[:_FEW]], np.inf)
        deeds += [d for d in each.deeds if ends[ends.searchsorted(d.start)] - d.start < LEAD_TICKS]
        uses[list({deed.primitive for deed in deeds})] += 1
    most = np.full(MOST_GOODS, _NO_LIMIT)
    if good != PAY and levels:
        most[good] = np.quantile(np.array(levels)[:, good], 0.95)
    # The median by their ticks, since a hold that is too short does nothing at all.
    usual_hold = np.quantile(holds, 0.5, method="inverted_cdf", weights=holds)
    always, usually = np.quantile(stocks or np.zeros((1, MOST_SUBGOALS)), (0.03, 0.5), axis=0)
    stock = np.where(np.resize(tapped, MOST_SUBGOALS), 1, usually.clip(max=_FEW))
    patience = 0 if tapped[subgoal] else 2 * np.quantile(lengths, 0.75)
    return {
        "follows": stock * (always >= 1),
        "patiences": np.clip(patience, *_PATIENCES),
        "least": np.quantile(levels or np.zeros((1, MOST_GOODS)), 0.01, axis=0),
        "most": most,
        "allowed": (uses >= 0.25 * uses.max()) | (np.arange(PRIMITIVES) < FIRST_TAP),
        "hold_ticks": usual_hold + EFFECT_TICKS,
    }
