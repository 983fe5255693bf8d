"""The whole agent: its options, and what the meta-controller knows when it picks one."""

from collections.abc import Mapping
from functools import partial

import numpy as np

from orebound.wrappers.diamond import crafting, mining, woodcutting
from orebound.wrappers.diamond.memory import Memory
from orebound.wrappers.player import Player
from orebound.wrappers.programs import Ask, Features, Mask, Policy, Program, Steps, choose_options

MADE = (
    "planks",
    "stick",
    "crafting_table",
    "wooden_pickaxe",
    "stone_pickaxe",
    "furnace",
    "iron_ingot",
    "iron_pickaxe",
)
OPTION_NAMES = ("gather_wood", "descend", "tunnel", "light_up", *MADE)

# Each count is shown as the steps that it has passed, since recipes turn on exact amounts.
_STEPS = {
    "log": (1, 2),
    "planks": (2, 3, 4, 5, 8),
    "stick": (1, 2, 4, 6),
    "crafting_table": (1, 2),
    "wooden_pickaxe": (1,),
    "stone_pickaxe": (1, 2, 3),
    "iron_pickaxe": (1, 2, 3),
    "cobblestone": (3, 8, 11),
    "furnace": (1,),
    "iron_ore": (1, 2, 3),
    "iron_ingot": (1, 2, 3),
    "coal": (1,),
    "torch": (1,),
}
ITEMS = tuple(_STEPS)


def planks_worth(counts: Mapping[str, int]) -> float:
    return 4 * counts["log"] + counts["planks"] + counts["stick"] / 2


def meta_features(counts: Mapping[str, int], tick: int, memory: Memory) -> Features:
    return np.array(
        [
            *(counts[item] >= step for item, steps in _STEPS.items() for step in steps),
            min(planks_worth(counts) / 8, 6) - 2,
            tick / 4000 - 1,
            min(memory.descent_ticks / 1500, 4),
            memory.descent_ticks > 0,
            memory.levellings > 0,
            memory.levellings > 1,
            memory.levellings > 3,
            min((tick - memory.last_torch) / 300, 2),
            min((tick - memory.last_gain) / 200, 3),
        ],
        np.float32,
    )


FEATURES = len(meta_features(dict.fromkeys(ITEMS, 0), 0, Memory()))


def counts_of(player: Player) -> dict[str, int]:
    return {item: crafting.owned(player, item) for item in ITEMS}


def player_features(player: Player) -> Features:
    player.memory.stalled(player)
    return meta_features(counts_of(player), player.ticks, player.memory)


def allowed(player: Player) -> Mask:
    """Only what the game itself would refuse is masked: making a thing without its ingredients."""
    has_light = player.count("torch") > 0 or crafting.can_make(player, "torch")
    return np.array(
        [True, True, True, has_light, *(crafting.can_make(player, item) for item in MADE)]
    )


def options(chopper: Policy, miner: Policy) -> dict[str, Program]:
    moves = (
        partial(woodcutting.gather_wood, chopper),
        partial(mining.mine, miner, True),
        partial(mining.mine, miner, False),
    )
    programs: list[Program] = [partial(_moving, move) for move in moves]
    programs += [crafting.light_up, *(partial(crafting.make, item) for item in MADE)]
    return dict(zip(OPTION_NAMES, programs))


def _moving(move: Program, player: Player) -> Steps:
    yield from crafting.pack_up(player)
    yield from move(player)


def hierarchy(meta: Policy, chopper: Policy, miner: Policy, player: Player) -> Steps:
    player.memory = Memory()

    def ask(player: Player) -> Ask:
        return Ask(meta, player_features(player), allowed(player))

    yield from choose_options(player, ask, options(chopper, miner))


def woodcutter(chopper: Policy, ticks: int, player: Player) -> Steps:
    """The chop policy alone, as it is trained."""
    player.memory = Memory()
    while player.ticks < ticks:
        yield from woodcutting.gather_wood(chopper, player)
