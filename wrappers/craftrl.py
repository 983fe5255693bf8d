"""CraftRL's four macro-actions and five options."""

import math
from collections.abc import Mapping, Sequence
from functools import partial

import numpy as np

from orebound.macro import Macro, chain, macro
from orebound.wrappers.options import Option, choose_options, option_names
from orebound.wrappers.player import Player
from orebound.wrappers.programs import Ask, Features, Policy, Steps, choose_macros

PITCH = 30
LOOK_DOWN = macro(camera=(PITCH, 0))  # an episode's first tick
MACROS = (
    macro(attack=1, camera=(0, -40)),
    macro(attack=1, camera=(0, 40)),
    macro(5, attack=1, forward=1, jump=1),
    macro(35, attack=1),
)
MIRROR_IMAGE = (1, 0, 2, 3)  # of each macro
# Under the meta-controller, the long attack also turns logs into planks.
PLANK_MACROS = (*MACROS[:-1], macro(35, attack=1, craft="planks"))
CHOP_DECISIONS = 100

CRAFTED = ("wooden_pickaxe", "stone_pickaxe", "furnace")
META_ITEMS = ("planks", "wooden_pickaxe", "cobblestone", "furnace", "stone_pickaxe")

_SHAFT = [macro(attack=1, forward=1), macro(39, attack=1)] * 5
_DIG_DOWN = chain(
    macro(camera=(90, 0)),  # stops at straight down
    *_SHAFT,
    macro(camera=(PITCH - 90, 0)),
    macro(250, attack=1, camera=(0, 0.2)),
)
_EQUIP_BEST = chain(macro(equip="wooden_pickaxe"), macro(equip="stone_pickaxe"))


def chopper(policy: Policy, player: Player, patience: float = math.inf) -> Steps:
    """The treechop policy alone. It gives up after `patience` decisions that show no new log."""
    yield LOOK_DOWN
    ask, idle = Ask(policy), 0
    while idle < patience:
        logs = player.peak("log")
        yield MACROS[(yield ask)]
        idle = 0 if player.peak("log") > logs else idle + 1


def chop_tree(policy: Policy, player: Player) -> Steps:
    yield macro()
    yield from choose_macros(policy, PLANK_MACROS, CHOP_DECISIONS)


def dig_down(player: Player) -> Steps:
    yield _DIG_DOWN


def make(item: str, player: Player) -> Steps:
    """Place the table, craft at it, and take it back. Nothing is checked."""
    yield macro(7)
    if item == "wooden_pickaxe":
        for part in player.rng.permutation(["stick", "crafting_table"]):
            yield macro(craft=str(part))
    yield chain(_at_table(item), macro(85, attack=1))
    if item != "furnace":
        yield _EQUIP_BEST
    yield chain(macro(7, forward=1, jump=1), macro(5))


def _at_table(item: str) -> Macro:
    pause = macro(3)
    return chain(pause, macro(place="crafting_table"), pause, macro(nearbyCraft=item), pause)


OPTIONS = (
    Option("chop_tree", chop_tree, policies=("chop",)),
    Option("dig_down", dig_down),
    *(Option(item, partial(make, item)) for item in CRAFTED),
)
OPTION_NAMES = option_names(OPTIONS)


def hierarchy(
    policies: Mapping[str, Policy], player: Player, options: Sequence[Option] = OPTIONS
) -> Steps:
    """The whole agent."""
    yield LOOK_DOWN
    yield from choose_options(options, policies, player_features, player)


def player_features(player: Player) -> Features:
    return np.array([player.count(item) for item in META_ITEMS], np.float32)
