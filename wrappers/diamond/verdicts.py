"""What the mine policy should have answered, as far as the inventory and the ending tell."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from orebound.backend import Ending
from orebound.wrappers.diamond import moves, situation, veins
from orebound.wrappers.diamond.pointing import CELLS, GRID
from orebound.wrappers.player import Player
from orebound.wrappers.programs import Features, Frames, Mask

_PICKUP, _FETCH = 11, 80  # ticks from a swing's end until its drop can come in, and has done so
_DUG_INTO = range(24, 50)  # ticks from seeing ore straight ahead until it comes in
_BLAMED_TICKS = 45  # before a death
_SAFE_TICKS, _SAFE_SHARE = 120, 0.15  # most frames are dull
_RARE_REPEATS = 10  # of a verdict on a diamond
_ACTIONS = np.arange(moves.ACTIONS)
SHYING = np.isin(_ACTIONS, moves.WALL_OFFS)
CARRYING_ON = (_ACTIONS >= CELLS) & ~SHYING


class Verdict(NamedTuple):
    frame: Frames
    features: Features
    accepted: Mask  # the actions that may have been right


@dataclass
class _Decision:
    frame: Frames
    features: Features
    action: int
    tick: int
    after: tuple[int, int] | None = None  # the tick, and the rock in hand, when its swing ended

    def found(self, ore: str, accepted: Mask) -> Verdict:
        return Verdict(self.frame, situation.wanting_only(self.features, ore), accepted)

    def only(self, accepted: Mask) -> Verdict:
        return Verdict(self.frame, self.features, accepted)


@dataclass
class _Docket:
    swings: list[_Decision] = field(default_factory=list)
    digs: list[_Decision] = field(default_factory=list)
    ores: dict[str, int] = field(default_factory=lambda: {"iron_ore": 0, "coal": 0})
    last_ask: int = -1
    last_swing: int = -_FETCH


def around(cell: int) -> Mask:
    """A swing is aimed at a block, whose flecks may lie a cell away."""
    rows, columns = np.divmod(_ACTIONS, GRID)
    return (np.hypot(rows - cell // GRID, columns - cell % GRID) < 1.5) & (rows < GRID)


def after_decision(player: Player, frame: Frames, features: Features, action: int) -> list[Verdict]:
    """Notes it, and returns the verdicts that have come in on earlier ones."""
    docket, now = player.memory[_Docket], player.ticks
    if now == docket.last_ask or features[situation.BEARINGS]:  # a frame that is asked about twice
        return []
    gained = next((ore for ore, had in docket.ores.items() if player.count(ore) > had), None)
    docket.ores = {ore: player.count(ore) for ore in docket.ores}
    verdicts = _on_swings(docket, player, gained)
    if gained:
        if now - docket.last_swing > _FETCH:
            ahead = (each for each in docket.digs if now - each.tick in _DUG_INTO)
            verdicts += [each.found(gained, _ACTIONS < CELLS) for each in ahead]
        docket.digs = []  # they may show the vein
    while docket.digs and now - docket.digs[0].tick > _SAFE_TICKS:
        dig = docket.digs.pop(0)
        verdicts += [dig.only(CARRYING_ON)] * (player.rng.random() < _SAFE_SHARE)
    wants = {want: features[want] > 0 for want in situation.WANTS}  # whatever each is worth
    docket.last_ask = now
    decision = _Decision(frame, situation.changed(features, wants), action, now)
    if action < CELLS:
        docket.swings.append(decision)
        docket.last_swing = now
    elif action == moves.DIG:
        docket.digs.append(decision)
    return verdicts


def after_ending(player: Player, ending: Ending) -> list[Verdict]:
    docket = player.memory[_Docket]
    if player.won:
        lucky = [each for each in docket.swings if player.ticks - each.tick > 2 * _PICKUP]
        return [each.found("diamond", around(each.action)) for each in lucky[-1:]] * _RARE_REPEATS
    if ending != Ending.TERMINATED:
        return []
    fatal = (each for each in docket.digs if player.ticks - each.tick < _BLAMED_TICKS)
    return [each.only(SHYING) for each in fatal if not each.features[situation.STEEP]] * 2


def _on_swings(docket: _Docket, player: Player, gained: str | None) -> list[Verdict]:
    rock, verdicts, waiting = veins.rock_count(player), [], []
    for swing in docket.swings:
        tick, rock_then = swing.after = swing.after or (player.ticks, rock)
        waited = player.ticks - tick
        if waited >= _PICKUP and gained:
            verdicts.append(swing.found(gained, around(swing.action)))
        elif waited > _FETCH or (_PICKUP <= waited < 2 * _PICKUP and rock > rock_then):
            verdicts.append(swing.only(CARRYING_ON))
        else:
            waiting.append(swing)
    docket.swings = waiting
    return verdicts
