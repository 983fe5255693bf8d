"""Picks the next option, as an example for the meta-controller."""

from collections import Counter
from collections.abc import Mapping

from orebound.wrappers.diamond.hierarchy import counts_of
from orebound.wrappers.diamond.memory import Memory
from orebound.wrappers.diamond.thrift import planks_worth
from orebound.wrappers.diamond.tools import is_worn
from orebound.wrappers.player import Player

PATIENCE = 200  # ticks without a gain, after which it tries another way
BOTTOM = 9  # feet at or below this height are among the diamonds, and under the caves


def option_odds(player: Player, height: float) -> Counter[str]:
    """Odds and not a draw from them: a student would dwell on labels that it cannot foresee."""
    high = height > (BOTTOM if player.memory[Memory].levellings else 3)
    stuck = player.memory[Memory].stalled(player) > PATIENCE and player.peak("wooden_pickaxe")
    options = [_next_option(player, high)] * 3
    if stuck and not player.peak("stone_pickaxe"):  # afloat, most likely: trees stand on land
        options += ["gather_wood"] * 6
    elif stuck:
        options += ["tunnel", "descend" if high else "tunnel"]
    return Counter(options)


def _next_option(player: Player, high: bool) -> str:
    has = counts_of(player)
    if not (has["wooden_pickaxe"] or has["stone_pickaxe"] or has["iron_pickaxe"]):
        return _first_pickaxe(player, has)
    memory = player.memory[Memory]
    for wanted in _wishes(has, memory):
        if option := _towards(wanted, has):
            return option
    if memory.trail and has["iron_pickaxe"]:
        return "go_back"
    if not has["torch"] and has["coal"] and planks_worth(has) >= 7:
        return "light_up" if has["stick"] else "stick"
    return "descend" if high else "tunnel"


def _first_pickaxe(player: Player, has: Mapping[str, int]) -> str:
    """Wood for the whole episode comes first, though less will do as the day wears on."""
    enough = 44 if player.ticks < 2000 else 36 if player.ticks < 2800 else 28
    enough = 12 if player.ticks > 4000 else enough
    starting = not has["crafting_table"] and not player.memory[Memory].depth
    if starting and planks_worth(has) < enough:
        return "gather_wood"
    pickaxe = "stone_pickaxe" if has["cobblestone"] >= 3 else "wooden_pickaxe"
    return _towards(pickaxe, has) or "gather_wood"


def _wishes(has: Mapping[str, int], memory: Memory) -> list[str]:
    """What is worth making now, the most pressing first.

    Setting up costs more than crafting, so it waits for a need, and then makes all that it can.
    """
    wood, stone_picks, at_work = planks_worth(has), has["stone_pickaxe"], bool(memory.stations)
    lacks_iron = not has["iron_pickaxe"] or is_worn(memory, has.__getitem__)
    makes_iron = has["iron_ore"] + has["iron_ingot"] >= 3 and (lacks_iron or at_work)
    makes_iron &= wood >= 8 or not has["iron_pickaxe"]  # from the last wood, stone ones go further
    has_fuel = wood >= 1 or has["coal"] or has["wooden_pickaxe"]
    # Logs are kept for charcoal, to be made with the first stone tools.
    spare_logs = 3 if wood >= 30 else 2 if wood >= 22 else 1 if wood >= 14 else 0
    has_stone = has["cobblestone"] >= (
        11 if has["log"] and not has["furnace"] and not at_work else 3
    )
    needs_furnace = makes_iron or (has["log"] and stone_picks)
    wishes = {
        "planks": has["log"] > spare_logs,
        "coal": has["log"] and has["furnace"],
        "iron_pickaxe": makes_iron and has["iron_ingot"] >= 3,
        "furnace": needs_furnace and has["cobblestone"] >= 8 and not has["furnace"],
        "iron_ingot": makes_iron and has["furnace"] and has_fuel and has["iron_ore"],
        "stone_pickaxe": has_stone and not stone_picks and (lacks_iron or at_work),
        "stone_axe": has_stone and at_work and wood >= 16 and not has["stone_axe"],
    }
    return [item for item, wanted in wishes.items() if wanted]


def _towards(item: str, has: Mapping[str, int]) -> str | None:
    """The item itself, or the first thing that it lacks; None if the wood has run out."""
    if item in ("planks", "iron_ingot", "coal"):
        return item
    lacks = None
    if not has["crafting_table"]:
        lacks, planks = "crafting_table", 4
    elif item != "furnace" and has["stick"] < 2:
        lacks, planks = "stick", 2
    else:
        planks = 3 if item == "wooden_pickaxe" else 0
    if has["planks"] < planks:
        return "planks" if has["log"] else None
    return lacks or item
