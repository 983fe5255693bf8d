"""The descent of an agent that had no teacher: straight down, by what the inventory gains.

It cannot see a cave below. A shaft that felt for each floor scored less, as it took twice as long.
"""

from orebound.macro import chain, macro
from orebound.wrappers.diamond import mining, moves, situation, veins
from orebound.wrappers.diamond.memory import Memory
from orebound.wrappers.diamond.pointing import CELLS
from orebound.wrappers.diamond.tools import dig_ticks, pickaxes, wear
from orebound.wrappers.player import Player
from orebound.wrappers.programs import Ask, Policy, Steps

IRON_DEPTH = 22  # blocks down: there is iron, and no lava yet
_BOTTOM, _DRY_SWINGS = 35, 8  # blocks down before there may be bedrock; more than gravel takes
_ABOVE_BEDROCK = 7  # blocks: to the top of the lakes of lava, as diamonds thin out above that
_SLOW = 2  # blocks in a row
_LID_PITCH = -65
# Each way and back, to drop into a hole that it stands astride.
_WIGGLES = [
    chain(macro(2, **dict.fromkeys(keys, 1)), macro(3))
    for keys in (
        ("forward", "left"), ("back",), ("right",), ("back", "right"), ("forward",), ("left",),
        ("forward", "right"), ("left",), ("back",), ("back", "left"), ("right",), ("forward",),
    )
]  # fmt: skip


def plunge(policy: Policy, player: Player) -> Steps:
    """Digs for a while, or until the bottom. Without an iron pickaxe, it stops to look for iron."""
    memory, stock = player.memory[Memory], mining.stock(player)
    end = player.ticks + mining.OPTION_TICKS
    while True:
        if memory.pitch != 90:
            yield memory.look(90, round(memory.yaw / 90) * 90)
        features = situation.features(memory, True, player.count, memory.stalled(player))
        action = yield Ask(policy, features)
        if action < CELLS:
            yield from veins.follow(policy, action, features, player)
            yield memory.look(90, memory.yaw)
        yield from _dig(player)
        if _is_at_bottom(memory):
            yield from _climb(player)
            return
        if memory.depth < _BOTTOM and (memory.slow >= _SLOW or memory.dry % _DRY_SWINGS == 5):
            yield from _swim_up(player)
            return
        if memory.dry >= 2:
            yield chain(*_WIGGLES[memory.dry % 4 * 3 :][:3])
        if player.ticks >= end or stock != mining.stock(player):
            return
        if memory.depth >= IRON_DEPTH and not player.count("iron_pickaxe"):
            return


def _dig(player: Player) -> Steps:
    memory = player.memory[Memory]
    tool = pickaxes(memory, player.count)[0]
    wear(memory, tool, memory.dry < 3)
    # Gravel and sand may take longer, and the inventory does not show them.
    ground = ("stone", "gravel") if memory.dry else ("stone",)
    yield macro(max(dig_ticks(each, tool) for each in ground), attack=1, equip=tool)
    dry = memory.dry
    if gained := min(memory.note_gain(player), 2):  # more come from a craft or a vein
        memory.slow = memory.slow + 1 if dry >= 2 else 0
    memory.depth += gained
    if gained and memory.depth > IRON_DEPTH + 4 and memory.depth % 2 == 0:  # mobs would drop in
        up = memory.look(_LID_PITCH, memory.yaw, attack=1)
        yield chain(up, memory.look(90, memory.yaw, place="cobblestone", attack=1))
        memory.carried_at_step -= 1


def _is_at_bottom(memory: Memory) -> bool:
    patience = _DRY_SWINGS * (1 if memory.depth >= _BOTTOM else 5)
    return memory.dry >= patience and memory.depth > mining.SOIL


def _swim_up(player: Player) -> Steps:
    """Digging is this slow under water."""
    memory = player.memory[Memory]
    memory.slow = 0
    turn = int(player.rng.choice((90, 180, -90)))
    yield chain(memory.look(0, memory.yaw + turn), macro(90, forward=1, jump=1))
    if memory.depth < IRON_DEPTH:
        memory.surfaced = player.ticks


def _climb(player: Player) -> Steps:
    """Through its lids. A block that stays in the inventory shows that a jump was cut short."""
    memory, risen = player.memory[Memory], 0
    memory.levellings, memory.dry = memory.levellings + 1, 0
    for attempt in range(3 * _ABOVE_BEDROCK):
        tool = pickaxes(memory, player.count)[0]
        wear(memory, tool, 2)
        headroom = macro(dig_ticks("cobblestone", tool) + 2, attack=1)
        yield chain(memory.look(-90, memory.yaw, equip=tool), headroom, macro(24))  # for the drop
        before, memory.pitch = player.count("cobblestone"), moves.SHAFT_PITCH
        yield moves.rise(True)
        if player.count("cobblestone") >= before:
            yield _WIGGLES[attempt % len(_WIGGLES)]
        elif (risen := risen + 1) == _ABOVE_BEDROCK:
            return
