"""How long to hold the attack key, from the game's own tables."""

import math

from orebound.game import things
from wrappers.player import Player

PAUSE = 5  # the game's, after a block breaks
PICKAXES = ("air", "wooden_pickaxe", "stone_pickaxe", "iron_pickaxe")  # by tier


def dig_ticks(block: str, tool: str) -> int:
    """To break a block that this tool can harvest, the pause after the last one included."""
    target, held = things.THINGS[things.BY_NAME[block]], things.THINGS[things.BY_NAME[tool]]
    speed = held.dig_speed if held.tool == target.tool else 1
    return PAUSE + math.floor(30 * target.hardness / speed) + 1


def best_pickaxe(player: Player) -> str:
    return next((name for name in PICKAXES[:0:-1] if player.count(name)), "air")


def everyday_pickaxe(player: Player) -> str:
    """The last iron pickaxe is kept for the diamond while a stone one will do."""
    if player.count("iron_pickaxe") == 1 and player.count("stone_pickaxe"):
        return "stone_pickaxe"
    return best_pickaxe(player)
