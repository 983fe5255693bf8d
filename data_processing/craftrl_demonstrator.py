"""Plays up to a stone pickaxe and a furnace with CraftRL's macros and options.

It stands in for people's runs. Only its aim at trees and at its table comes from the ground truth.
"""

import math

from orebound.compiled import compiled, kernel
from orebound.game import things
from orebound.game.constants import EYE_HEIGHT
from orebound.game.recipes import RECIPES
from orebound.sim.backend import Simulator
from orebound.sim.world.cells import block_at
from orebound.sim.world.state import World
from orebound.wrappers.craftrl import LOOK_DOWN, PITCH, PLANK_MACROS, dig_down, make
from orebound.wrappers.player import Player
from orebound.wrappers.programs import Steps

LEFT, RIGHT, WALK, CHOP = range(len(PLANK_MACROS))
TURN = 40  # degrees, as in the macros
REACH = 4.3
SEARCH_RADIUS = 32
PLANKS_WANTED = 12  # for the table, the sticks and the pickaxe, in whole logs
GIVE_UP_TICKS = 6000
TABLE_TRIES = 30
WANDER_CHANCE = 0.15


def demonstrate(simulator: Simulator, player: Player) -> Steps:
    world = simulator.worlds[player.world]
    yield LOOK_DOWN
    while not player.count("wooden_pickaxe") and player.ticks < GIVE_UP_TICKS:
        if player.count("log"):
            yield PLANK_MACROS[CHOP]
        elif player.count("planks") < PLANKS_WANTED:
            yield from _go_for(things.LOG, world, player)
        else:
            yield from _make("wooden_pickaxe", world, player)
    for item in ("stone_pickaxe", "furnace"):
        while not player.count(item):
            # These options bring no second table, so a lost one ends the run.
            if not player.count("crafting_table") or player.ticks >= GIVE_UP_TICKS:
                return
            yield from dig_down(player)
            if player.count("cobblestone") >= RECIPES[item].ingredients["cobblestone"]:
                yield from _make(item, world, player)


def _make(item: str, world: World, player: Player) -> Steps:
    """The option, and then a walk to the table, which the option often leaves lying."""
    yield from make(item, player)
    for _ in range(TABLE_TRIES):
        if not player.count("crafting_table"):
            yield from _go_for(things.CRAFTING_TABLE, world, player)


def _go_for(wanted: int, world: World, player: Player) -> Steps:
    choice = _next_macro(world, wanted)
    yield PLANK_MACROS[choice]
    if choice == WALK and player.rng.random() < WANDER_CHANCE:  # gets it out of dead ends
        yield PLANK_MACROS[player.rng.choice((LEFT, RIGHT, CHOP))]
        yield PLANK_MACROS[WALK]


@kernel
def _next_macro(world: World, wanted: int) -> int:
    me = world.player
    x, z, dropped = _nearest(world, wanted)
    if not dropped:
        for turns in (0, -1, 1):
            if things.DROP[_block_aimed_at(world, me.yaw + turns * TURN)] == wanted:
                return CHOP if turns == 0 else LEFT if turns < 0 else RIGHT
    off_course = (math.degrees(math.atan2(me.x - x, z - me.z)) - me.yaw + 180) % 360 - 180
    if abs(off_course) > TURN / 2 + 1:
        return LEFT if off_course < 0 else RIGHT
    return CHOP if me.hit_wall and things.IS_LEAVES[_block_aimed_at(world, me.yaw)] else WALK


@compiled
def _nearest(world: World, wanted: int) -> tuple[float, float, bool]:
    """Where the item lies close by, or else the block of it that is easiest to get to."""
    me = world.player
    for index in range(world.entity_count):
        drop = world.entities[index]
        close = math.hypot(drop.x - me.x, drop.z - me.z) < 6 and -3 < drop.y - me.y < 1.5
        if drop.thing == wanted and close:
            return drop.x, drop.z, True
    yaw = math.radians(me.yaw)
    best = (math.inf, me.x - math.sin(yaw), me.z + math.cos(yaw))  # with none near, straight on
    x0, y0, z0 = math.floor(me.x), math.floor(me.y), math.floor(me.z)
    for x in range(x0 - SEARCH_RADIUS, x0 + SEARCH_RADIUS):
        for z in range(z0 - SEARCH_RADIUS, z0 + SEARCH_RADIUS):
            distance = math.hypot(x + 0.5 - me.x, z + 0.5 - me.z)
            for y in range(y0 - 6, y0 + 7):
                cost = distance + abs(y - y0)
                if cost < best[0] and _can_take(world, x, y, z, wanted):
                    best = (cost, x + 0.5, z + 0.5)
    return best[1], best[2], False


@compiled
def _can_take(world: World, x: int, y: int, z: int, wanted: int) -> bool:
    """With the pitch fixed, a log can be hit only within two blocks of the soil."""
    if things.DROP[block_at(world, x, y, z)] != wanted:
        return False
    below = (block_at(world, x, y - 1, z), block_at(world, x, y - 2, z))
    return wanted != things.LOG or things.DIRT in below


@compiled
def _block_aimed_at(world: World, yaw: float) -> int:
    me, pitch, yaw = world.player, math.radians(PITCH), math.radians(yaw)
    for step in range(int(REACH * 20)):
        ahead, down = step / 20 * math.cos(pitch), step / 20 * math.sin(pitch)
        x, y, z = (
            me.x - ahead * math.sin(yaw),
            me.y + EYE_HEIGHT - down,
            me.z + ahead * math.cos(yaw),
        )
        block = block_at(world, math.floor(x), math.floor(y), math.floor(z))
        if things.IS_SOLID[block]:
            return block
    return things.AIR
