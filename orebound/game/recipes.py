"""What crafting and smelting take and give."""

from typing import NamedTuple


class CraftingRecipe(NamedTuple):
    amount: int
    ingredients: dict[str, int]
    station: str | None = None  # the block that must be near and in view


def _tool(material: str, amount: int = 3, sticks: int = 2) -> CraftingRecipe:
    return CraftingRecipe(1, {material: amount, "stick": sticks}, "crafting_table")


RECIPES = {
    "planks": CraftingRecipe(4, {"log": 1}),
    "stick": CraftingRecipe(4, {"planks": 2}),
    "crafting_table": CraftingRecipe(1, {"planks": 4}),
    "torch": CraftingRecipe(4, {"coal": 1, "stick": 1}),
    "furnace": CraftingRecipe(1, {"cobblestone": 8}, "crafting_table"),
    "wooden_pickaxe": _tool("planks"),
    "stone_pickaxe": _tool("cobblestone"),
    "iron_pickaxe": _tool("iron_ingot"),
    "wooden_axe": _tool("planks"),
    "stone_axe": _tool("cobblestone"),
    "iron_axe": _tool("iron_ingot"),
    "wooden_sword": _tool("planks", 2, 1),
    "stone_sword": _tool("cobblestone", 2, 1),
    "iron_sword": _tool("iron_ingot", 2, 1),
    "iron_ingot": CraftingRecipe(1, {"iron_ore": 1}, "furnace"),
    "coal": CraftingRecipe(1, {"log": 1}, "furnace"),
    "stone": CraftingRecipe(1, {"cobblestone": 1}, "furnace"),
}
SMELT_TICKS = 200  # of fuel, for each item
