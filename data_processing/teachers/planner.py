"""Picks the next option, as an example for the meta-controller."""

from collections.abc import Mapping

from wrappers.diamond.hierarchy import counts_of, planks_worth
from wrappers.player import Player

PATIENCE = 200  # ticks without a gain, after which it tries another way
BOTTOM = 7  # feet at or below this height are among the diamonds, and under the caves


def next_option(player: Player, height: float) -> str:
    has = counts_of(player)
    dig = "descend" if height > BOTTOM else "tunnel"
    if player.memory.stalled(player) > PATIENCE and player.peak("wooden_pickaxe"):
        escapes = ("tunnel", "descend" if player.peak("cobblestone") else "gather_wood")
        if player.rng.random() < 0.7:
            return escapes[bool(height > BOTTOM and player.rng.random() < 0.4)]
    if not (has["wooden_pickaxe"] or has["stone_pickaxe"] or has["iron_pickaxe"]):
        enough = 32 if player.ticks < 3000 else 24 if player.ticks < 5000 else 12
        starting = not has["crafting_table"] and not player.memory.descent_ticks
        if starting and planks_worth(has) < enough:
            return "gather_wood"
        return (
            _towards("stone_pickaxe" if has["cobblestone"] >= 3 else "wooden_pickaxe", has)
            or "gather_wood"
        )
    for wanted in _wishes(has):
        if option := _towards(wanted, has):
            return option
    if player.ticks - player.memory.last_torch > 600 and dig == "tunnel":
        if has["torch"] or (has["coal"] and has["stick"] and planks_worth(has) >= 10):
            return "light_up"
    return dig


def _wishes(has: Mapping[str, int]) -> list[str]:
    """What is worth making now, the most pressing first."""
    wishes = ["planks"] if has["log"] else []  # a log burns no longer than one plank
    spare_wood = planks_worth(has) >= 3  # the first iron pickaxe's handle and fuel are kept back
    if has["iron_ingot"] >= 3 and has["iron_pickaxe"] < 3:
        wishes.append("iron_pickaxe")
    needs = 1 if has["iron_pickaxe"] >= 2 else 2
    if has["cobblestone"] >= 3 and has["stone_pickaxe"] < needs and has["iron_pickaxe"] < 2:
        if not has["stone_pickaxe"] or spare_wood:
            wishes.append("stone_pickaxe")
    if has["cobblestone"] >= 8 and not has["furnace"]:
        wishes.append("furnace")
    if has["iron_ore"] and has["iron_ore"] + has["iron_ingot"] >= 3 and has["iron_ingot"] < 3:
        if (
            has["furnace"]
            and has["iron_pickaxe"] < 3
            and (planks_worth(has) >= 1 or has["coal"] or has["wooden_pickaxe"])
        ):
            wishes.append("iron_ingot")
    return wishes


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
