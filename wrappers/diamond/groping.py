"""Mining for an agent that had no teacher. Scripts find the way by what the inventory gains.

People's runs show what ore looks like, and reward shows what is deadly, but neither shows how to
work our shaft. So the mine policy is only asked to point at ore, carry on, or wall off.
"""

from functools import partial

import numpy as np

from orebound.macro import Macro, chain, macro
from orebound.wrappers.diamond import mining, moves, plunging, situation, veins
from orebound.wrappers.diamond.memory import Memory
from orebound.wrappers.diamond.pointing import CELLS
from orebound.wrappers.diamond.tools import pickaxes, wear
from orebound.wrappers.player import Player
from orebound.wrappers.programs import Ask, Policy, Steps, relayed

CARRY_ON, SHY = moves.DIG, moves.WALL_OFF_RIGHT
ALLOWED = np.isin(np.arange(moves.ACTIONS), [*range(CELLS), CARRY_ON, SHY])

# A miss costs a swing, so the odds of each ore are multiplied by what it is worth.
_WORTH = np.ones(situation.FEATURES, np.float32)
_WORTH[list(situation.WANTS)] = 4, 40, 1.5
ALARM = 4  # multiplies the odds of a danger, which only a few deaths have taught

_REST = 110  # ticks from the start of a vein that gave nothing
_SNAGGED, _OPEN = 2, 4  # digs in a row that bring nothing in
# Along the face and back, until it slips into its own tunnel.
_SHRUG = chain(
    macro(6, forward=1, sneak=1, attack=1, left=1), macro(11, forward=1, sneak=1, attack=1, right=1)
)


def plunge(policy: Policy, player: Player) -> Steps:
    return relayed(plunging.plunge(policy, player), partial(_narrowed, player))


def burrow(policy: Policy, player: Player) -> Steps:
    return relayed(mining.mine(False, policy, player), partial(_narrowed, player))


def _narrowed(player: Player, ask: Macro | Ask) -> Steps:
    """Leaves the policy only the ALLOWED answers."""
    if not isinstance(ask, Ask):
        return (yield ask)
    memory, features = player.memory[Memory], ask.features
    assert features is not None
    if features[situation.BEARINGS]:
        return CARRY_ON
    narrow = Ask(ask.policy, features * _WORTH, ALLOWED)
    if features[situation.ASIDE]:
        return (yield narrow)
    # With no memory, the policy would swing at one speck for ever.
    tick, ore, in_vain = memory.vein
    since = player.ticks - tick
    answer = CARRY_ON if in_vain and 0 < since < _REST else (yield narrow)
    if answer < CELLS and since:
        now = veins.ore_count(player)
        memory.vein = player.ticks, now, since < 2 * _REST and now == ore
    elif answer == CARRY_ON and not features[situation.STEEP]:
        answer = yield from _feel_ahead(player)
    if answer == SHY:
        memory.dry = -1  # the wall takes blocks, and the next dig brings none in yet
        return int(player.rng.choice(moves.WALL_OFFS))
    return answer


def _feel_ahead(player: Player) -> Steps:
    memory = player.memory[Memory]
    memory.note_gain(player)
    memory.unlit += 0.5  # it misses side caves, so it shuts the way behind twice as often
    if memory.dry == _SNAGGED:
        wear(memory, pickaxes(memory, player.count)[0], 2)
        yield _SHRUG
    return SHY if memory.dry >= _OPEN else CARRY_ON
