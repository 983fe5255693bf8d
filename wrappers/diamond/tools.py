"""How long to hold the attack key, from the game's own tables."""

import math
from collections.abc import Callable

from orebound.game import things
from orebound.game.constants import PAUSE_AFTER_BREAK, TICKS_PER_HARDNESS

PICKAXES = ("air", "wooden_pickaxe", "stone_pickaxe", "iron_pickaxe")  # by tier


def dig_ticks(block: str, tool: str) -> int:
    """To break a block that this tool can harvest, the pause after the last one included."""
    target, held = things.THINGS[things.BY_NAME[block]], things.THINGS[things.BY_NAME[tool]]
    speed = held.dig_speed if held.tool == target.tool else 1
    return PAUSE_AFTER_BREAK + math.floor(TICKS_PER_HARDNESS * target.hardness / speed) + 1


def best_pickaxe(count: Callable[[str], int]) -> str:
    return next((name for name in PICKAXES[:0:-1] if count(name)), "air")


def pickaxes(count: Callable[[str], int]) -> tuple[str, str]:
    """For rock and for ore. The last iron one is kept for the diamond while a stone one will do."""
    best = best_pickaxe(count)
    saving = count("iron_pickaxe") == 1 and count("stone_pickaxe")
    return "stone_pickaxe" if saving else best, best
