"""The options that cut a stair down and drive a tunnel, as one frame policy directs.

Both keep to the world's axes. The stair shows each block before the player stands on it, and
the tunnel is dug sneaking, which stops at any edge.
"""

from collections.abc import Callable
from functools import cache
from itertools import pairwise

import numpy as np

from orebound.macro import YAW, Macro, chain, macro
from orebound.wrappers.diamond.memory import Memory
from orebound.wrappers.diamond.pointing import CELLS, cell_turns
from orebound.wrappers.diamond.tools import PICKAXES, best_pickaxe, dig_ticks, pickaxes
from orebound.wrappers.player import Player
from orebound.wrappers.programs import Ask, Features, Policy, Steps

# Pressed against the face, one pitch digs all of a step of the stair, or of the tunnel.
STAIR_PITCH, TUNNEL_PITCH = 58, 30
OPTION_TICKS = 300
ENOUGH_IRON = 9  # for three pickaxes
FEATURES = 8
DESCENDING, WANTS_IRON, TAKES_DIAMOND = range(3)
STALLED = FEATURES - 1

# The actions: mine at each cell, and eleven more.
MINE, ACTIONS = 0, CELLS + 11
DIG, STEP, NUDGE_LEFT, NUDGE_RIGHT, TURN_LEFT, TURN_RIGHT = range(CELLS, CELLS + 6)
WALL_OFF_LEFT, WALL_OFF_RIGHT, PILLAR, SWIM, LEVEL_OUT = range(CELLS + 6, ACTIONS)

# Views (pitch, turn) that meet the sides of the cells ahead, and of the cell at the player's back.
_AHEAD = [(pitch, turn) for turn in (-15, 15, -30, 30) for pitch in (62, 45, 5)]
_BEHIND = {True: [(-35, 155), (-35, 205)], False: [(0, 155), (0, 205)]}  # by `descending`


def home_pitch(descending: bool) -> int:
    return STAIR_PITCH if descending else TUNNEL_PITCH


def _fill(views: list[tuple[int, int]], descending: bool) -> Macro:
    """Place cobblestone in each view, and look back. A block goes where the last tick aimed."""
    home = [(home_pitch(descending), 0)]
    turns = [
        (b[0] - a[0], (b[1] - a[1] + 180) % 360 - 180) for a, b in pairwise(home + views + home)
    ]
    places = ["none"] + ["cobblestone"] * len(views)
    sneak = not descending
    return chain(*(macro(camera=to, place=what, sneak=sneak) for to, what in zip(turns, places)))


@cache
def macros(descending: bool, everyday: str, best: str) -> tuple[Macro, ...]:
    pitch, stance = home_pitch(descending), {"sneak": not descending}
    rock = dig_ticks("stone", everyday)

    def mine(turn: np.ndarray) -> Macro:
        swing = macro(dig_ticks("iron_ore", best), attack=1, **stance)
        back = macro(camera=-turn, attack=1, equip=everyday, **stance)
        return chain(macro(camera=turn, equip=best, **stance), swing, back)

    def wall_off(turn: int) -> Macro:
        # No block goes where the player stands, and in a tunnel it may stand in the gap by now.
        back_off = macro(0 if descending else 9, back=1), macro(0 if descending else 3, sneak=1)
        return chain(*back_off, _fill(_AHEAD, descending), macro(camera=(0, turn), **stance))

    pillar = chain(
        macro(camera=(-90 - pitch, 0), equip=everyday),
        macro(max(rock, dig_ticks("gravel", everyday)), attack=1),
        macro(camera=(180, 0), jump=1),
        macro(3),
        macro(3, place="cobblestone"),
        macro(4),
        macro(camera=(pitch - 90, 0), **stance),
    )
    return (
        *map(mine, cell_turns(pitch)),
        macro(rock, attack=1, forward=not descending, equip=everyday, **stance),
        chain(macro(6, forward=1, attack=1), macro(6, attack=1)),
        macro(4, sneak=1, left=1),
        macro(4, sneak=1, right=1),
        macro(camera=(0, -90), **stance),
        macro(camera=(0, 90), **stance),
        wall_off(-90),
        wall_off(90),
        pillar,
        macro(20, forward=1, jump=1),
        macro(camera=(TUNNEL_PITCH - pitch, 0)),
    )


_YAW_CHANGES = [float(each[:, YAW].sum()) for each in macros(True, "air", "air")]
_SHUT_BEHIND = {descending: _fill(views, descending) for descending, views in _BEHIND.items()}


def features(
    memory: Memory, descending: bool, count: Callable[[str], int], stalled: int
) -> Features:
    tier = PICKAXES.index(best_pickaxe(count))
    iron = count("iron_ore") + count("iron_ingot") + 3 * count("iron_pickaxe")
    wants = tier >= 2 and iron < ENOUGH_IRON, tier >= 3
    rhythm = memory.digs == 0, memory.digs == 1, memory.digs >= 3  # a step of the stair is 3 blocks
    progress = min(memory.descent_ticks / 2000, 3)
    return np.array([descending, *wants, *rhythm, progress, min(stalled / 100, 3)], np.float32)


def remember(memory: Memory, action: int) -> None:
    memory.yaw += _YAW_CHANGES[action]
    if action >= DIG:
        memory.digs = memory.digs + 1 if action == DIG else 0


def mine(descending: bool, policy: Policy, player: Player) -> Steps:
    """Digs for a while, or until the bottom."""
    memory = player.memory[Memory]
    axis = round(memory.yaw / 90) * 90
    yield memory.look(home_pitch(descending), axis, sneak=not descending)
    if player.peak("stone_pickaxe"):
        yield _SHUT_BEHIND[descending]  # against monsters
    start = player.ticks
    try:
        yield from _dig(policy, descending, player, start + OPTION_TICKS)
    finally:  # it may be interrupted
        memory.descent_ticks += descending * (player.ticks - start)


def _dig(policy: Policy, descending: bool, player: Player, end: int) -> Steps:
    memory = player.memory[Memory]
    while player.ticks < end:
        tools, stalled = pickaxes(player.count), memory.stalled(player)
        action = yield Ask(policy, features(memory, descending, player.count, stalled))
        remember(memory, action)
        if action == LEVEL_OUT:
            memory.pitch = TUNNEL_PITCH
            memory.levellings += descending
        yield macros(descending, *tools)[action]
        if action == LEVEL_OUT or best_pickaxe(player.count) != tools[1]:
            return  # the meta-controller has something new to weigh
        if tools[1] == "wooden_pickaxe" and player.count("cobblestone") >= 3:
            return
