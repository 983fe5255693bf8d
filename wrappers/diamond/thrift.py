"""When an agent that had no teacher may start an option, and how it crafts.

People have wood to spare, and it has none. So a thing is made together with its planks, sticks and
table, and only while it is of use. The deep is deadly, so it goes there only with an iron pickaxe.
"""

from collections.abc import Mapping

from orebound.game.recipes import RECIPES
from orebound.wrappers.diamond import crafting
from orebound.wrappers.diamond.memory import Memory
from orebound.wrappers.diamond.mining import SOIL
from orebound.wrappers.diamond.plunging import IRON_DEPTH
from orebound.wrappers.diamond.tools import PICKAXES, is_worn
from orebound.wrappers.player import Player
from orebound.wrappers.programs import Steps

PARTS = ("planks", "stick", "crafting_table")
_RESERVE = 8  # planks, for the handle of an iron pickaxe, its fire and a lost table


def planks_worth(counts: Mapping[str, int]) -> float:
    return 4 * counts["log"] + counts["planks"] + counts["stick"] / 2


def is_sensible(option: str, has: Mapping[str, int], tick: int, memory: Memory) -> bool:
    armed = any(has[each] for each in PICKAXES[1:])
    if tick == memory.surfaced:  # the way to a tree leads ashore
        return option == "gather_wood"
    if option == "gather_wood":
        # No demonstration is this slow to find its wood, and so none shows making do with less.
        enough = 44 if tick < 1600 else 28 if tick < 2400 else 20 if tick < 3600 else 12
        on_top = memory.depth < SOIL and planks_worth(has) < enough
        return on_top or not (armed or _is_worth_making("wooden_pickaxe", has, memory))
    goes_down = not memory.levellings and (memory.depth < IRON_DEPTH or has["iron_pickaxe"] > 0)
    if option == "descend":
        return armed and goes_down
    if option == "tunnel":
        return armed and not goes_down
    if option == "go_back":
        return bool(memory.trail)
    return _is_worth_making("torch" if option == "light_up" else option, has, memory)


def _is_worth_making(item: str, has: Mapping[str, int], memory: Memory) -> bool:
    recipe, wood = RECIPES[item], planks_worth(has)
    stone, iron = has["stone_pickaxe"], has["iron_pickaxe"] - is_worn(memory, has.__getitem__)
    dark, ample = not has["torch"], wood > _RESERVE
    has_fuel = ample or (wood >= 1 and not has["iron_pickaxe"])
    of_use = {
        "wooden_pickaxe": not (has["wooden_pickaxe"] or stone or has["iron_pickaxe"]),
        "stone_pickaxe": stone < 1 and iron < 2,
        "iron_pickaxe": iron < 2,
        "furnace": not has["furnace"] and (stone or has["iron_pickaxe"]),
        "iron_ingot": has["iron_ingot"] < 3 and iron < 2 and has_fuel,
        "coal": dark and not has["coal"] and wood > 2 * _RESERVE,
        "torch": dark and ample,
    }
    planks = recipe.ingredients.get("planks", 0)
    needs = recipe.ingredients | {"crafting_table": int(recipe.station == "crafting_table")}
    lacking = (part for part in PARTS[1:] if has[part] < needs.get(part, 0))
    planks += sum(RECIPES[part].ingredients["planks"] for part in lacking)
    return bool(
        of_use[item]
        and planks <= 4 * has["log"] + has["planks"]
        and all(has[part] >= n for part, n in recipe.ingredients.items() if part not in PARTS)
        and (recipe.station != "furnace" or has["furnace"])
    )


def make(item: str, player: Player) -> Steps:
    recipe = RECIPES[item]
    if recipe.station == "crafting_table" and not crafting.owned(player, recipe.station):
        yield from make(recipe.station, player)
    if recipe.station == "furnace":  # a log burns no longer than a plank, and sticks burn last
        spare_logs = player.count("log") - recipe.ingredients.get("log", 0)
        yield from _stock("planks", player.count("planks") + 4 * spare_logs, player)
        yield from _stock("stick", 2, player)
    for part in ("stick", "planks"):
        yield from _stock(part, recipe.ingredients.get(part, 0), player)
    yield from crafting.make(item, player)


def light_up(player: Player) -> Steps:
    yield from make("torch", player)
    yield from crafting.light_up(player)


def _stock(part: str, amount: int, player: Player) -> Steps:
    while (before := player.count(part)) < amount:
        yield from make(part, player)
        if player.count(part) <= before:
            return
