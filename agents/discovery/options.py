"""Fills a repertoire from demonstrations: when each option may start, and what it may do."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from orebound.agents.discovery import primitives, subgoals
from orebound.agents.discovery.gestures import Views, find_gestures
from orebound.agents.discovery.goods import LEAST_STEP, MOST_GOODS, Levels, find_goods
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

_PATIENCES = 150, 1000  # ticks, for a subgoal that a tap can reach and for any other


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

    def firsts(self) -> NDArray[np.float64]:
        """The tick at which each subgoal was first reached, if ever."""
        firsts = np.full(MOST_SUBGOALS, np.inf)
        firsts[self.gains.subgoals[::-1]] = self.gains.ticks[::-1]
        return firsts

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
    repertoire.keep(tapped=tapped, patiences=np.where(tapped, *_PATIENCES))
    options = [_option(readings, *each) for each in enumerate(rewards)]
    # A tap that trades one good for another belongs to that other's option alone.
    trades = spends[:, list(rewards)].any(axis=1) & makes.any(axis=1)
    for option, good in zip(options, rewards):
        option["least"] *= spends[makes[:, good], :PAY].any(axis=0)
        option["allowed"][FIRST_TAP:][: len(trades)] &= ~trades | makes[:, good]
    repertoire.keep(**{name: [each[name] for each in options] for name in options[0]})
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


def _option(readings: Sequence[Reading], subgoal: int, good: int) -> dict[str, Any]:
    """When it may start, and what it may do."""
    levels, holds, uses = [], [1], np.zeros(PRIMITIVES)
    for each in readings:
        places = np.flatnonzero(each.gains.subgoals == subgoal)
        levels += list(each.levels[each.gains.ticks[places]])
        own = each.subgoal_at(np.arange(each.run.ticks)) == subgoal
        deeds = [deed for deed in each.deeds if own[deed.start]]
        holds += [deed.stop - deed.start for deed in deeds if deed.primitive < CELLS]
        # What prepares for a gain may have been done on the way to the one before.
        ends = np.append(each.gains.ticks[places], np.inf)
        deeds += [d for d in each.deeds if ends[ends.searchsorted(d.start)] - d.start < LEAD_TICKS]
        uses[list({deed.primitive for deed in deeds})] += 1
    most = np.full(MOST_GOODS, 1e6)
    if good != PAY and levels:
        most[good] = np.quantile(np.array(levels)[:, good], 0.95)
    # The median by their ticks, since a hold that is too short does nothing at all.
    usual_hold = np.quantile(holds, 0.5, method="inverted_cdf", weights=holds)
    firsts = np.array([each.firsts() for each in readings])
    firsts = firsts[np.isfinite(firsts[:, subgoal])]
    return {
        "follows": (firsts < firsts[:, [subgoal]]).sum(axis=0) > 0.97 * len(firsts),
        "least": np.quantile(levels or np.zeros((1, MOST_GOODS)), 0.01, axis=0),
        "most": most,
        "allowed": (uses >= 0.25 * uses.max()) | (np.arange(PRIMITIVES) < FIRST_TAP),
        "hold_ticks": usual_hold + EFFECT_TICKS,
    }
