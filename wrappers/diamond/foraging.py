"""Wood gathering for an agent that had no teacher.

People are never lost for long, so their runs do not show the way out of a pit, a lake or a plain.
When no log comes in, scripts overrule the chop policy more and more.
"""

from dataclasses import dataclass
from functools import partial

import numpy as np

from orebound.macro import Macro, chain
from orebound.wrappers.diamond import woodcutting
from orebound.wrappers.diamond.memory import Memory
from orebound.wrappers.diamond.pointing import HEADINGS
from orebound.wrappers.diamond.woodcutting import CLIMB, LOOK_ROUND, MACROS, RUN, STEP
from orebound.wrappers.player import Player
from orebound.wrappers.programs import Ask, Policy, Steps, relayed

_AHEAD = RUN + HEADINGS // 2
_HASTY, _LOST, _TRAPPED = 100, 300, 500  # ticks without a log
_RUN_SHARE = 0.75  # of its steps, once it is hasty: a run also swims, and jumps
_STRIDES, _CLIMBS = 10, 5  # between looks round, once it is lost; in a row
_MOST_STALL = 0.5  # of the last feature, or the policy would grow aimless


@dataclass
class _Search:
    logs: int = 0
    last_log: int = 0  # a tick
    last_climb: int = 0


def forage(policy: Policy, player: Player) -> Steps:
    return relayed(woodcutting.gather_wood(policy, player), partial(_overruled, player))


def _overruled(player: Player, ask: Macro | Ask) -> Steps:
    if not isinstance(ask, Ask) or ask.features is None:
        return (yield ask)
    search, memory = player.memory[_Search], player.memory[Memory]
    if player.count("log") > search.logs:
        search.last_log = search.last_climb = player.ticks
    search.logs = player.count("log")
    if player.ticks - search.last_climb > _TRAPPED:
        yield from _climb_out(player)
        search.last_climb = player.ticks
    features = np.append(ask.features[:-1], ask.features[-1:].clip(max=_MOST_STALL))
    waited, allowed = player.ticks - search.last_log, np.ones(len(MACROS), bool)
    allowed[LOOK_ROUND] = waited <= _LOST or memory.strides >= _STRIDES or memory.looks % 3 > 0
    action = yield Ask(ask.policy, features, allowed)
    if waited > _HASTY and STEP <= action < LOOK_ROUND and player.rng.random() < _RUN_SHARE:
        return action - STEP + RUN
    return action


def _climb_out(player: Player) -> Steps:
    """For as long as earth comes in, which shows that there was a wall."""
    for _ in range(_CLIMBS):
        carried = player.inventory.sum()
        yield chain(MACROS[CLIMB], *[MACROS[_AHEAD]] * 3)  # in water, it sinks while it digs
        if player.inventory.sum() == carried:
            return
