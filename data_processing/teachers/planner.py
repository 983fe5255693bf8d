"""Picks the next option, as an example for the meta-controller."""

from collections import Counter
from collections.abc import Mapping

from orebound.wrappers.diamond.hierarchy import counts_of, planks_worth
from orebound.wrappers.diamond.memory import Memory
from orebound.wrappers.player import Player

PATIENCE = 200  # ticks without a gain, after which it tries another way
TORCH_TICKS = 250
BOTTOM = 7  # feet at or below this height are among the diamonds, and under the caves


def option_odds(player: Player, height: float) -> Counter[str]:
    """Odds and not a draw from them: a student would dwell on labels that it cannot foresee."""
    high = height > BOTTOM
    stuck = player.memory[Memory].stalled(player) > PATIENCE and player.peak("wooden_pickaxe")
    options = [_next_option(player, high)] * 3
    if stuck:
        way_on = "descend" if player.peak("cobblestone") else "gather_wood"
        options += ["tunnel"] * 4 + [way_on if high else "tunnel"] * 3
    return Counter(options)


def _next_option(player: Player, high: bool) -> str:
    has = counts_of(player)
    if not (has["wooden_pickaxe"] or has["stone_pickaxe"] or has["iron_pickaxe"]):
        return _first_pickaxe(player, has)
    for wanted in _wishes(has):
        if option := _towards(wanted, has):
            return option
    if high:
        return "descend"
    if player.ticks - player.memory[Memory].last_torch > TORCH_TICKS:
        if has["torch"]:
            return "light_up"
        if has["coal"] and planks_worth(has) >= 8:
            return "light_up" if has["stick"] else "stick"
    return "tunnel"


def _first_pickaxe(player: Player, has: Mapping[str, int]) -> str:
    """Wood for the whole episode comes first, though less will do as the day wears on."""
    enough = 32 if player.ticks < 3000 else 24 if player.ticks < 5000 else 12
    starting = not has["crafting_table"] and not player.memory[Memory].descent_ticks
    if starting and planks_worth(has) < enough:
        return "gather_wood"
    pickaxe = "stone_pickaxe" if has["cobblestone"] >= 3 else "wooden_pickaxe"
    return _towards(pickaxe, has) or "gather_wood"


def _wishes(has: Mapping[str, int]) -> list[str]:
    """What is worth making now, the most pressing first."""
    wood, iron_picks, stone_picks = planks_worth(has), has["iron_pickaxe"], has["stone_pickaxe"]
    # The last of the wood is kept for the iron pickaxe's handle and fuel.
    needs_spare = iron_picks < 2 and (stone_picks == 0 or (stone_picks == 1 and wood >= 3))
    has_fuel = wood >= 1 or has["coal"] or has["wooden_pickaxe"]
    can_smelt = has["furnace"] and has_fuel and has["iron_ore"] >= 3 - has["iron_ingot"] > 0
    wishes = {
        "planks": has["log"],  # a log burns no longer than one plank
        "iron_pickaxe": has["iron_ingot"] >= 3 and iron_picks < 3,
        "stone_pickaxe": has["cobblestone"] >= 3 and needs_spare,
        "furnace": has["cobblestone"] >= 8 and not has["furnace"],
        "iron_ingot": can_smelt and iron_picks < 3,
    }
    return [item for item, wanted in wishes.items() if wanted]


def _towards(item: str, has: Mapping[str, int]) -> str | None:
    """The item itself, or the first thing that it lacks; None if the wood has run out."""
    if item in ("planks", "iron_ingot"):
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
