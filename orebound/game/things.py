"""Every block and item, in one table. A thing's id is its row.

Compiled code reads the columns at the bottom of the file.
"""

from dataclasses import dataclass

import numpy as np

NO_TOOL, PICKAXE, AXE, SHOVEL, SWORD = range(5)
# A thing's shape decides what collides with it, what the crosshair hits and how it is drawn.
# A MAT is a thin layer on the floor. Nothing of shape NOTHING is ever in the world but air.
NOTHING, CUBE, LIQUID, PLANT, POST, MAT = range(6)
ITSELF = -1
UNBREAKABLE = -1.0


@dataclass(frozen=True)
class Thing:
    name: str  # as MineRL spells it: variants share a name
    shape: int = NOTHING
    hardness: float = 0.0
    tool: int = NO_TOOL  # for a block, what digs it fast; for a tool, what it is
    tier: int = 0  # for a block, the pickaxe that a drop needs; for a tool, its own
    drop: int = ITSELF
    drop_count: tuple[int, int] = (1, 1)
    opacity: int = 0  # light lost on entering, besides the step itself; 15 blocks it
    glow: int = 0
    falls: bool = False
    fuel_ticks: int = 0
    dig_speed: float = 1.0
    durability: int = 0
    damage: float = 1.0
    attack_rate: float = 4.0
    armour: float = 0.0
    toughness: float = 0.0


THINGS: list[Thing] = []


def _add(name: str, **traits: object) -> int:
    THINGS.append(Thing(name, **traits))  # type: ignore[arg-type]
    return len(THINGS) - 1


def _cube(name: str, hardness: float, tool: int = NO_TOOL, **traits: object) -> int:
    return _add(name, **{"shape": CUBE, "opacity": 15, **traits}, hardness=hardness, tool=tool)


def _rock(name: str, hardness: float, tier: int = 1, **traits: object) -> int:
    return _cube(name, hardness, PICKAXE, tier=tier, **traits)


def _liquid(name: str, **traits: object) -> int:
    """Nine ids: the source, seven ever shallower flows, and the falling liquid."""
    names = [name] + [f"flowing_{name}"] * 8
    ids = [_add(each, shape=LIQUID, hardness=UNBREAKABLE, drop=AIR, **traits) for each in names]
    return ids[0]


def _tool(name: str, tool: int, tier: int, damage: float, rate: float) -> int:
    speed, durability = {1: (2.0, 59), 2: (4.0, 131), 3: (6.0, 250), 4: (8.0, 1561)}[tier]
    return _add(
        name,
        tool=tool,
        tier=tier,
        dig_speed=speed,
        durability=durability,
        damage=damage,
        attack_rate=rate,
        fuel_ticks=200 if tier == 1 else 0,
    )


AIR = _add("air")
WATER = _liquid("water", opacity=3)
LAVA = _liquid("lava", glow=15)
FALLING_LEVEL = 8  # WATER + level and LAVA + level are the flowing forms

COAL = _add("coal", fuel_ticks=1600)
DIAMOND = _add("diamond")
IRON_INGOT = _add("iron_ingot")
STICK = _add("stick", fuel_ticks=100)
REDSTONE = _add("redstone")
LAPIS = _add("dye")
FLINT = _add("flint")
CLAY_BALL = _add("clay_ball")
SEEDS = _add("wheat_seeds")
APPLE = _add("apple")
MOB_LOOT = _add("rotten_flesh")  # stands for all that mobs drop: it only takes up a slot
_tool("wooden_pickaxe", PICKAXE, 1, damage=2, rate=1.2)
_tool("stone_pickaxe", PICKAXE, 2, damage=3, rate=1.2)
_tool("iron_pickaxe", PICKAXE, 3, damage=4, rate=1.2)
_tool("wooden_axe", AXE, 1, damage=7, rate=0.8)
_tool("stone_axe", AXE, 2, damage=9, rate=0.8)
_tool("iron_axe", AXE, 3, damage=9, rate=0.9)
_tool("wooden_sword", SWORD, 1, damage=4, rate=1.6)
_tool("stone_sword", SWORD, 2, damage=5, rate=1.6)
_tool("iron_sword", SWORD, 3, damage=6, rate=1.6)

BEDROCK = _cube("bedrock", UNBREAKABLE)
COBBLESTONE = _rock("cobblestone", 2)
MOSSY_COBBLESTONE = _rock("mossy_cobblestone", 2)
STONE = _rock("stone", 1.5, drop=COBBLESTONE)
GRANITE = _rock("granite", 1.5)
DIORITE = _rock("diorite", 1.5)
ANDESITE = _rock("andesite", 1.5)
SANDSTONE = _rock("sandstone", 0.8)
OBSIDIAN = _rock("obsidian", 50, tier=4)
COAL_ORE = _rock("coal_ore", 3, drop=COAL)
IRON_ORE = _rock("iron_ore", 3, tier=2)
GOLD_ORE = _rock("gold_ore", 3, tier=3)
DIAMOND_ORE = _rock("diamond_ore", 3, tier=3, drop=DIAMOND)
REDSTONE_ORE = _rock("redstone_ore", 3, tier=3, drop=REDSTONE, drop_count=(4, 5))
LAPIS_ORE = _rock("lapis_ore", 3, tier=2, drop=LAPIS, drop_count=(4, 8))
FURNACE = _rock("furnace", 3.5)
DIRT = _cube("dirt", 0.5, SHOVEL)
GRASS = _cube("grass", 0.6, SHOVEL, drop=DIRT)
SAND = _cube("sand", 0.5, SHOVEL, falls=True)
GRAVEL = _cube("gravel", 0.6, SHOVEL, falls=True)
CLAY = _cube("clay", 0.6, SHOVEL, drop=CLAY_BALL, drop_count=(4, 4))
ICE = _cube("ice", 0.5, PICKAXE, drop=AIR, opacity=3)
CACTUS = _cube("cactus", 0.4, opacity=0)
PUMPKIN = _cube("pumpkin", 1, AXE)
PLANKS = _cube("planks", 2, AXE, fuel_ticks=300)
CRAFTING_TABLE = _cube("crafting_table", 2.5, AXE, fuel_ticks=300)
# Every species drops the one log and sapling: MineRL's commands and counts do not tell them apart.
LOG = _cube("log", 2, AXE, fuel_ticks=300)
BIRCH_LOG, SPRUCE_LOG, ACACIA_LOG, DARK_OAK_LOG = (_cube("log", 2, AXE, drop=LOG) for _ in range(4))
LEAVES, BIRCH_LEAVES, SPRUCE_LEAVES, ACACIA_LEAVES = (
    _cube("leaves", 0.2, drop=AIR, opacity=1) for _ in range(4)
)
SAPLING = _add("sapling", shape=PLANT, fuel_ticks=100)
TALLGRASS = _add("tallgrass", shape=PLANT, drop=AIR)
FERN = _add("tallgrass", shape=PLANT, drop=AIR)
DOUBLE_PLANT = _add("double_plant", shape=PLANT, drop=AIR)
DANDELION = _add("yellow_flower", shape=PLANT)
POPPY = _add("red_flower", shape=PLANT)
MUSHROOM = _add("brown_mushroom", shape=PLANT)
DEAD_BUSH = _add("deadbush", shape=PLANT, drop=STICK, drop_count=(0, 2))
REEDS = _add("reeds", shape=PLANT)
VINE = _add("vine", shape=PLANT, hardness=0.2, tool=AXE, drop=AIR)
LILY_PAD = _add("waterlily", shape=MAT)
SNOW_LAYER = _add("snow_layer", shape=MAT, hardness=0.1, tool=SHOVEL, drop=AIR)
TORCH = _add("torch", shape=POST, glow=14)

# Only arenas hold these.
_tool("diamond_sword", SWORD, 4, damage=7, rate=1.6)
_tool("diamond_pickaxe", PICKAXE, 4, damage=5, rate=1.2)
for _piece, _points in (("helmet", 3), ("chestplate", 8), ("leggings", 6), ("boots", 3)):
    _add(f"diamond_{_piece}", armour=_points, toughness=2)
EMERALD = _add("emerald")
FISH = _add("fish")
BREAD = _add("bread")
POTION = _add("potion")
POISONOUS_POTATO = _add("poisonous_potato")
GLOWSTONE = _cube("glowstone", 0.3, drop=AIR, glow=15)
SEA_LANTERN = _cube("sea_lantern", 0.3, drop=AIR, glow=15)
TNT = _cube("tnt", 0)  # nothing here lights it
PRISMARINE = _rock("prismarine", 1.5)
STONE_BRICKS = _rock("stonebrick", 1.5)
REDSTONE_BLOCK = _rock("redstone_block", 5)
LAPIS_BLOCK = _rock("lapis_block", 3, tier=2)
GOLD_BLOCK = _rock("gold_block", 3, tier=3)
EMERALD_BLOCK = _rock("emerald_block", 5, tier=3)
DIAMOND_BLOCK = _rock("diamond_block", 5, tier=3)

# Rare drops as (block name, item, chance). One that comes up replaces the usual drop.
CHANCE_DROPS = (
    ("gravel", FLINT, 0.1),
    ("leaves", SAPLING, 0.05),
    ("leaves", APPLE, 0.005),
    ("tallgrass", SEEDS, 0.125),
)

ID = np.min_scalar_type(len(THINGS) - 1).type  # of arrays of ids: it widens with the table
NAMES = np.array([thing.name for thing in THINGS])
BY_NAME = {thing.name: index for index, thing in reversed(list(enumerate(THINGS)))}
# The game stores these as kinds of stone, and MineRL's inventory counts them so.
SHOWN_AS = np.arange(len(THINGS))
SHOWN_AS[[GRANITE, DIORITE, ANDESITE]] = STONE


def _column(trait: str) -> np.ndarray:
    return np.array([getattr(thing, trait) for thing in THINGS])


SHAPE = _column("shape")
HARDNESS = _column("hardness")
TOOL = _column("tool")
TIER = _column("tier")
DROP = np.where(_column("drop") == ITSELF, np.arange(len(THINGS)), _column("drop"))
DROP_COUNT = _column("drop_count")
OPACITY = _column("opacity")
GLOW = _column("glow")
FALLS = _column("falls")
FUEL_TICKS = _column("fuel_ticks")
DIG_SPEED = _column("dig_speed")
DURABILITY = _column("durability")
DAMAGE = _column("damage")
ATTACK_RATE = _column("attack_rate")
IS_SOLID = SHAPE == CUBE
IS_WATER = np.char.endswith(NAMES, "water")
IS_LAVA = np.char.endswith(NAMES, "lava")
IS_LOG = NAMES == "log"
IS_LEAVES = NAMES == "leaves"
